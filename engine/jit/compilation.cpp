#include "engine/jit/compilation.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/bytecode/liveness.h"

namespace offtrace::jit {

namespace {

const PassSwitch& switch_of(Pass pass) {
  return kPassSwitches[static_cast<std::size_t>(pass)];
}

}  // namespace

bool Compilation::allow(Pass pass, Op op, std::string_view rule) {
  if (settings.*switch_of(pass).member == 0) return false;
  if (settings.fuel >= 0 && rewrites_ >= static_cast<std::uint64_t>(settings.fuel)) return false;
  ++rewrites_;
  last_rewrite_ = {pass, op, rule};
  note(Feature::Rewrite, pass, op, runtime::hash_bytes(rule));
  return true;
}

std::string Compilation::last_rewrite() const {
  if (rewrites_ == 0) return {};
  const auto& [pass, op, rule] = last_rewrite_;
  const std::string name = fmt::format("{} {}", switch_of(pass).name, info_of(op).name);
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
