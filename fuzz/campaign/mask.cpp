#include "fuzz/campaign/mask.h"

#include <algorithm>

#include "reducers/triage/bisection.h"

namespace offtrace::fuzz {

// Only one, since each edge also hides the unknown bugs that it happens to cure.
void Mask::learn(const diff::Edges& shared) {
  const auto edge =
      std::ranges::find_if(shared, [&](diff::Edge each) { return !met_.contains(each); });
  if (edge == shared.end()) return;
  met_.insert({*edge, diff::opposite_of(*edge)});
  edges_.push_back(*edge);
}

void Mask::ban(diff::Edge edge) {
  std::erase(edges_, edge);
}

std::optional<diff::Edge> find_harmful_edge(const diff::Edges& mask, diff::Target& target,
                                            const reducers::Reproducer& right,
                                            const diff::Outcome& reference) {
  const auto is_wrong = [&](std::uint32_t count) {
    return count > 0 && !is_cured_by(std::span(mask).first(count), target, right, reference);
  };
  const auto size = static_cast<std::uint32_t>(mask.size());
  if (!is_wrong(size)) return std::nullopt;
  const std::optional<std::uint32_t> count = reducers::first_wrong(size, is_wrong);
  if (!count) return std::nullopt;
  return mask[*count - 1];
}

}  // namespace offtrace::fuzz
