#include "harness/php/preloading.h"

#include <fmt/core.h>

#include "harness/oracle/commands.h"
#include "harness/php/ini_value.h"
#include "harness/php/knobs.h"

namespace offtrace::harness::php {
namespace {

// Without opcache, to compile a file has to be to include it. The classes of one may need those of
// the next, which is no error in preloading.
constexpr std::string_view kRequire = R"(
function opcache_compile_file($file) {{ $GLOBALS['offtrace_compiled'][] = $file; return true; }}
(function () {{
  $reporting = error_reporting(0);
  require {};
  for ($before = []; ($files = $GLOBALS['offtrace_compiled'] ?? []) !== $before; $before = $files) {{
    foreach ($files as $index => $file) {{
      try {{ include $file; unset($GLOBALS['offtrace_compiled'][$index]); }} catch (Error) {{}}
    }}
  }}
  error_reporting($reporting);
  foreach (spl_autoload_functions() as $loader) spl_autoload_unregister($loader);
}})();
)";

}  // namespace

Subject with_preloads_required(Subject subject, const Settings& settings) {
  Ini ini = settings.common(subject);
  subject.ini["disable_functions"] =
      "opcache_compile_file," + from_ini_value(ini["disable_functions"]);
  subject.prelude += fmt::format(kRequire, php_literal(from_ini_value(ini["opcache.preload"])));
  subject.runs_without_preloading = true;
  return subject;
}

bool runs_without_preloading(Target& target, const Subject& subject, const Settings& settings,
                             const Limits& limits) {
  Subject plain = subject;
  plain.runs_without_preloading = true;
  const Outcome without = target.run(plain, {}, {.limits = limits});
  Configuration only_preloading = settings.usual(subject).front();
  only_preloading.ini[kLevel] = "0";
  const Outcome with = target.run(plain, only_preloading, {.limits = limits});
  if (same_behaviour(without, with) || with.end != End::Finished) return true;
  if (without.fatal_errors.size() > with.fatal_errors.size() ||
      (without.exit_code != 0 && with.exit_code == 0))
    return false;
  // If merely loading those files does the same, the program uses them, and preloading is right.
  return !same_behaviour(
      with, target.run(with_preloads_required(subject, settings), {}, {.limits = limits}));
}

}  // namespace offtrace::harness::php
