// Seeded random numbers that are the same with every compiler and standard library.
//
// The standard fixes its engines' output but not its distributions' or std::shuffle's, and a seed
// has to name the same program everywhere. For the same reason, never draw twice among the
// arguments of one call or the operands of one operator: C++ leaves their order open.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>

namespace offtrace::support {

// SplitMix64's output function: nearby inputs give unrelated results.
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
  value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
  return value ^ (value >> 31);
}

// The seed of the numbered stream that belongs to `seed`.
constexpr std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t stream) {
  return scramble(scramble(seed) + stream + 1);
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() { return scramble(state_ += 0x9E3779B97F4A7C15); }

  // From 0 to `bound` - 1. The bias is below bound / 2^64.
  std::size_t below(std::size_t bound) { return next() % bound; }

  // Both ends are included.
  int between(int least, int greatest) {
    return least + static_cast<int>(below(static_cast<std::size_t>(greatest - least) + 1));
  }

  bool percent(int chance) { return static_cast<int>(below(100)) < chance; }

  // `items` must not be empty.
  template <typename Range>
  auto& pick(Range& items) {
    return items[below(std::size(items))];
  }

  template <typename Item>
  Item one_of(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }

  // An index, drawn in proportion to its weight, or the size when every weight is 0.
  template <typename Range>
  std::size_t weighted(const Range& weights) {
    std::size_t total = 0;
    for (const auto weight : weights) total += weight;
    if (total == 0) return std::size(weights);
    std::size_t rest = below(total);
    std::size_t index = 0;
    while (rest >= static_cast<std::size_t>(weights[index])) rest -= weights[index++];
    return index;
  }

  template <typename Range>
  void shuffle(Range& items) {
    for (std::size_t count = std::size(items); count > 1; --count) {
      const std::size_t chosen = below(count);
      if (chosen != count - 1) std::swap(items[chosen], items[count - 1]);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace offtrace::support
