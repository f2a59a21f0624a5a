// Puts settings back to their defaults: all at once if the bug allows, or else one by one.
#include <algorithm>
#include <array>

#include "reducers/passes/passes.h"
#include "reducers/passes/settings.h"

namespace offtrace::reducers {
namespace {

// These switch opcache and the JIT on. Some version or other needs each, so they always stay.
constexpr std::array<std::string_view, 6> kSwitches = {
    "zend_extension",     "opcache.enable",
    "opcache.enable_cli", "opcache.file_update_protection",
    "opcache.jit",        "opcache.jit_buffer_size"};

bool is_switch(const std::string& key) {
  return std::find(kSwitches.begin(), kSwitches.end(), key) != kSwitches.end();
}

bool attempt(Search& search, const std::function<void(Reproducer&)>& change) {
  Reproducer candidate = search.best();
  change(candidate);
  return search.choose(0, 1, [&](std::size_t) { return candidate; }).has_value();
}

// `opcache.jit=1254` becomes `opcache.jit=tracing`.
void name_jit_mode(diff::Configuration& configuration) {
  const auto jit = configuration.ini.find("opcache.jit");
  if (jit != configuration.ini.end() && configuration.mode != diff::Mode::Optimizer) {
    jit->second = name_of(configuration.mode);
  }
}

}  // namespace

diff::Configuration at_defaults(const diff::Configuration& configuration) {
  diff::Configuration plain = configuration;
  std::erase_if(plain.ini, [](const auto& setting) { return !is_switch(setting.first); });
  name_jit_mode(plain);
  return plain;
}

bool drop_settings(Search& search) {
  const Reproducer before = search.best();
  bool improved = false;
  for (const auto& setting : before.program.ini) {
    improved |= attempt(search, [&](Reproducer& next) { next.program.ini.erase(setting.first); });
  }
  if (attempt(search,
              [](Reproducer& next) { next.configuration = at_defaults(next.configuration); })) {
    return true;
  }
  for (const auto& setting : before.configuration.ini) {
    if (is_switch(setting.first)) continue;
    improved |=
        attempt(search, [&](Reproducer& next) { next.configuration.ini.erase(setting.first); });
  }
  improved |= attempt(search, [](Reproducer& next) { name_jit_mode(next.configuration); });
  return improved;
}

}  // namespace offtrace::reducers
