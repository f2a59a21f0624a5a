#include "harness/php/launch/test_runner.h"

#include "harness/model/configuration.h"
#include "support/text.h"

namespace offtrace::harness::php {

Ini runner_settings() {
  return {{"date.timezone", "UTC"},        {"docref_ext", ".html"}, {"error_reporting", "E_ALL"},
          {"fatal_error_backtraces", "0"}, {"log_errors", "0"},     {"report_zend_debug", "0"},
          {"short_open_tag", "0"}};
}

Ini runner_opcache_settings() {
  return {{"opcache.jit_max_exit_counters", "100000"},
          {"opcache.jit_max_root_traces", "100000"},
          {"opcache.jit_max_side_traces", "100000"},
          {"opcache.protect_memory", "1"},
          {"opcache.revalidate_freq", "0"}};
}

Environment runner_environment(const Subject& subject, const std::string& binary, const Ini& ini) {
  const std::string script = subject.place ? subject.place->script : "";
  // A test passes these on to a php of its own, whose JIT is not to write a log.
  Ini passed_on = ini;
  passed_on.erase("opcache.jit_debug");
  Environment environment = {
      {"CONTENT_LENGTH", ""},
      {"CONTENT_TYPE", ""},
      {"HTTP_COOKIE", ""},
      {"PATH_TRANSLATED", script},
      {"QUERY_STRING", ""},
      {"REDIRECT_STATUS", "1"},
      {"REQUEST_METHOD", "GET"},
      {"SCRIPT_FILENAME", script},
      {"TEST_PHP_EXECUTABLE", binary},
      {"TEST_PHP_EXECUTABLE_ESCAPED", support::join_command({&binary, 1})},
      {"TEST_PHP_EXTRA_ARGS", "-n " + support::join_command(php_arguments(passed_on))},
      {"TZ", ""}};
  std::erase_if(environment,
                [&](const auto& entry) { return subject.environment.contains(entry.first); });
  return environment;
}

}  // namespace offtrace::harness::php
