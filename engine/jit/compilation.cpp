#include "engine/jit/compilation.h"

#include <algorithm>

namespace offtrace::jit {

bool Compilation::allow(Pass pass, unsigned rule) {
  static constexpr std::array kSwitches = {&Settings::fold,    &Settings::share,
                                           &Settings::forward, &Settings::dead_stores,
                                           &Settings::ranges,  &Settings::peel};
  if (settings.*kSwitches[static_cast<int>(pass)] == 0) return false;
  if (settings.fuel >= 0 && rewrites_ >= static_cast<std::uint64_t>(settings.fuel)) return false;
  ++rewrites_;
  note(Feature::Rewrite, pass, rule);
  return true;
}

std::vector<std::uint32_t> Compilation::features() const {
  std::vector<std::uint32_t> sorted = features_;
  std::sort(sorted.begin(), sorted.end());
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  return sorted;
}

}  // namespace offtrace::jit
