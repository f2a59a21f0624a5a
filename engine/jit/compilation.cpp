#include "engine/jit/compilation.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/bytecode/liveness.h"

namespace offtrace::jit {

namespace {

// By Pass.
constexpr std::array kSwitches = {&Settings::fold,        &Settings::share,  &Settings::forward,
                                  &Settings::dead_stores, &Settings::ranges, &Settings::peel};

}  // namespace

bool Compilation::allow(Pass pass, Op op, std::string_view rule) {
  if (settings.*kSwitches[static_cast<int>(pass)] == 0) return false;
  if (settings.fuel >= 0 && rewrites_ >= static_cast<std::uint64_t>(settings.fuel)) return false;
  ++rewrites_;
  last_rewrite_ = {pass, op, rule};
  note(Feature::Rewrite, pass, op, runtime::hash_bytes(rule));
  return true;
}

std::string Compilation::last_rewrite() const {
  if (rewrites_ == 0) return {};
  const auto& [pass, op, rule] = last_rewrite_;
  const auto* setting =
      std::find_if(kSettings.begin(), kSettings.end(),
                   [member = kSwitches[static_cast<int>(pass)]](const SettingInfo& info) {
                     return info.member == member;
                   });
  const std::string name = fmt::format("{} {}", setting->name, info_of(op).name);
  return rule.empty() ? name : fmt::format("{} ({})", name, rule);
}

std::vector<std::uint32_t> Compilation::features() const {
  std::vector<std::uint32_t> sorted = features_;
  std::sort(sorted.begin(), sorted.end());
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  return sorted;
}

const bytecode::SlotTable& Compilation::live_slots(const bytecode::Function& function) {
  const auto known = live_slots_.find(&function);
  if (known != live_slots_.end()) return known->second;
  return live_slots_.emplace(&function, find_live_slots(function, faults)).first->second;
}

}  // namespace offtrace::jit
