#include "fuzz/campaign/mask.h"

#include <algorithm>

#include "harness/bisection.h"

namespace offtrace::fuzz {

// Only one, since each edge also hides the unknown bugs that it happens to cure.
void Mask::learn(const harness::Edges& shared) {
  const auto edge =
      std::ranges::find_if(shared, [&](harness::Edge each) { return !met_.contains(each); });
  if (edge == shared.end()) return;
  met_.insert({*edge, harness::opposite_of(*edge)});
  edges_.push_back(*edge);
}

void Mask::ban(harness::Edge edge) {
  std::erase(edges_, edge);
}

std::optional<harness::Edge> find_harmful_edge(const harness::Edges& mask, harness::Target& target,
                                               const reducers::Reproducer& right,
                                               const harness::Outcome& reference) {
  const auto is_wrong = [&](std::uint32_t count) {
    return count > 0 &&
           !reducers::is_right_without(std::span(mask).first(count), target, right, reference);
  };
  const auto size = static_cast<std::uint32_t>(mask.size());
  if (!is_wrong(size)) return std::nullopt;
  const std::optional<std::uint32_t> count = harness::first_wrong(size, is_wrong);
  if (!count) return std::nullopt;
  return mask[*count - 1];
}

}  // namespace offtrace::fuzz
