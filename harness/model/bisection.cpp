#include "harness/model/bisection.h"

#include <algorithm>

namespace offtrace::harness {

std::optional<std::uint32_t> first_wrong(std::uint32_t most,
                                         const std::function<bool(std::uint32_t)>& is_wrong) {
  if (is_wrong(0)) return std::nullopt;
  std::uint32_t right = 0;
  std::uint32_t wrong = 1;
  // A reduced program needs few traces and rewrites, so the search starts low.
  while (!is_wrong(wrong)) {
    if (wrong >= most) return std::nullopt;
    right = wrong;
    wrong = std::min(2 * wrong, most);
  }
  while (wrong - right > 1) {
    const std::uint32_t middle = right + (wrong - right) / 2;
    (is_wrong(middle) ? wrong : right) = middle;
  }
  return wrong;
}

Trial TrialRunner::with_settings(const Ini& changes, bool with_feedback) {
  Configuration changed = configuration();
  for (const auto& [name, value] : changes) changed.ini[name] = value;
  return with_configuration(std::move(changed), with_feedback);
}

}  // namespace offtrace::harness
