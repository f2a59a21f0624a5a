#include "engine/runtime/library/sort_order.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

namespace offtrace::runtime::library {
namespace {

using Item = std::uint32_t;

// Quicksort, down to runs that are short enough for insertion.
class Sorter {
 public:
  explicit Sorter(const ComesAfter& after) : after_(after) {}

  void sort(std::span<Item> items) const {
    constexpr std::size_t kLongestInsertion = 16;
    while (items.size() > kLongestInsertion) {
      const std::size_t pivot = partition(items);
      const std::span<Item> low = items.first(pivot);
      const std::span<Item> high = items.subspan(pivot + 1);
      sort(low.size() < high.size() ? low : high);
      items = low.size() < high.size() ? high : low;
    }
    if (items.size() > kFew) return insert_each(items);
    std::array<Item*, kFew> places{};
    for (std::size_t index = 0; index < items.size(); ++index) places[index] = &items[index];
    sort_few(std::span(places).first(items.size()));
  }

 private:
  static constexpr std::size_t kFew = 5;

  bool put_in_order(Item& first, Item& second) const {
    if (!after_(first, second)) return false;
    std::swap(first, second);
    return true;
  }

  void sort_three(Item& first, Item& second, Item& third) const {
    if (!after_(first, second)) {
      if (put_in_order(second, third)) put_in_order(first, second);
    } else if (!after_(third, second)) {
      std::swap(first, third);
    } else {
      std::swap(first, second);
      put_in_order(second, third);
    }
  }

  void sort_few(std::span<Item* const> places) const {
    if (places.size() == 2) put_in_order(*places[0], *places[1]);
    if (places.size() >= 3) sort_three(*places[0], *places[1], *places[2]);
    for (std::size_t next = 3; next < places.size(); ++next) {
      std::size_t at = next;
      while (at > 0 && put_in_order(*places[at - 1], *places[at])) --at;
    }
  }

  // Where `item` goes among the sorted items, the last of which is known to come after it.
  std::size_t place_for(Item item, std::span<const Item> sorted) const {
    std::size_t at = sorted.size() - 1;
    if (sorted.size() < 6) {
      while (at > 0 && after_(sorted[at - 1], item)) --at;
      return at;
    }
    for (; at >= 2; at -= 2) {
      if (!after_(sorted[at - 2], item)) return after_(sorted[at - 1], item) ? at - 1 : at;
    }
    return at == 1 && after_(item, sorted[0]) ? 1 : 0;
  }

  void insert_each(std::span<Item> items) const {
    for (std::size_t next = 1; next < items.size(); ++next) {
      if (!after_(items[next - 1], items[next])) continue;
      std::rotate(&items[place_for(items[next], items.first(next))], &items[next],
                  &items[next] + 1);
    }
  }

  // Returns where the pivot, a median of three or five items, ends up.
  std::size_t partition(std::span<Item> items) const {
    const std::size_t middle = items.size() / 2;
    if (items.size() < 1024) {
      sort_three(items.front(), items[middle], items.back());
    } else {
      sort_few(std::array{&items.front(), &items[middle / 2], &items[middle],
                          &items[middle + middle / 2], &items.back()});
    }
    std::swap(items[1], items[middle]);
    std::size_t low = 2;
    std::size_t high = items.size() - 1;
    while (low < high) {
      if (!after_(items[1], items[low])) {
        --high;
        while (low < high && after_(items[high], items[1])) --high;
        if (low == high) break;
        std::swap(items[low], items[high]);
      }
      ++low;
    }
    std::swap(items[1], items[low - 1]);
    return low - 1;
  }

  const ComesAfter& after_;
};

}  // namespace

std::vector<std::uint32_t> sort_order(std::uint32_t count, const ComesAfter& comes_after) {
  std::vector<Item> order(count);
  std::iota(order.begin(), order.end(), 0);
  Sorter(comes_after).sort(order);
  return order;
}

}  // namespace offtrace::runtime::library
