#include "harness/php/launch/needs.h"

#include <fmt/core.h>

#include <utility>

#include "harness/php/launch/sandbox_probe.h"

namespace offtrace::harness::php {

bool Needs::meet(const Refusal& refusal) {
  if (refusal.needs_company) return !std::exchange(company, true);
  if (refusal.needs_network) return why_no_namespaces().empty() && !std::exchange(network, true);
  if (refusal.layer && !copy && why_no_layers().empty() && layers.insert(*refusal.layer).second)
    return true;
  if (!refusal.needs_copy || !why_no_copy().empty()) return false;
  layers.clear();
  const bool copies_more =
      refusal.copied_first && copied_first.insert(*refusal.copied_first).second;
  return !std::exchange(copy, true) || copies_more;
}

void Needs::presume_layers(const std::filesystem::path& folder) {
  if (!why_no_layers().empty()) return;
  std::error_code missing;
  for (const auto& each : {folder, std::filesystem::temp_directory_path(missing)}) {
    const std::filesystem::path real = canonical(each, missing);
    if (const auto layer = missing ? std::nullopt : layer_for(real)) layers.insert(*layer);
  }
  are_layers_presumed = true;
}

bool Needs::give_up_presumption() {
  if (are_layers_presumed) layers.clear();
  return std::exchange(are_layers_presumed, false);
}

bool Needs::put_script_at(const std::filesystem::path& path) {
  if (real_script) return false;
  const std::optional<std::filesystem::path> layer =
      can_be_copied_up(path.parent_path()) && can_be_copied_up(path) ? layer_for(path.parent_path())
                                                                     : std::nullopt;
  real_script =
      copy || (layer && layers.contains(*layer)) || meet({.layer = layer, .needs_copy = true});
  return real_script;
}

std::string advice_on(const Refusal& refusal) {
  if (!refusal.server.empty())
    return fmt::format(
        "; with --connect {}, one run talks to that server, and the others get its answers",
        refusal.server);
  const std::string& lack = refusal.needs_network ? why_no_namespaces()
                            : refusal.layer       ? why_no_layers()
                                                  : why_no_sandbox();
  if (lack.empty()) return std::string(kLastResort);
  return fmt::format(", and offtrace {}; {}", lack, how_to_get_layers());
}

}  // namespace offtrace::harness::php
