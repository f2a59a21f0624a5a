#include "harness/php/launch/test_runner.h"

#include <cstdlib>

#include "harness/model/configuration.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

std::string ours_or(const char* variable, const std::string& otherwise) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

// Another binary of the same PHP, in a build tree or installed, or else nothing.
std::string sibling_of(const std::filesystem::path& php, const char* sapi, const char* name) {
  std::error_code missing;
  const std::filesystem::path in_tree = canonical(php.parent_path() / ".." / sapi / name, missing);
  if (!missing) return in_tree;
  const std::string installed = support::replace_all(php.filename().native(), "php", name);
  return installed == php.filename() ? "" : canonical(php.parent_path() / installed, missing);
}

}  // namespace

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

Environment runner_environment(const Subject& subject, const Environment& binaries,
                               bool has_sanitizer, const Ini& ini) {
  const std::string script = subject.place ? subject.place->script : "";
  const bool is_condition = script.ends_with(".skip.php");
  const bool is_request = !is_condition && !script.ends_with(".clean.php");
  // A test passes these on to a php of its own, whose JIT is not to write a log.
  Ini passed_on = ini;
  passed_on.erase("opcache.jit_debug");
  // A map keeps the first of each name, so the runner's last word comes first.
  Environment environment = {
      {"CONTENT_LENGTH", ""},
      {"CONTENT_TYPE", ""},
      {"HTTP_COOKIE", ""},
      {"REDIRECT_STATUS", is_condition ? "" : "1"},
      {"REQUEST_METHOD", is_request ? "GET" : ""},
      {"TEST_PHP_EXTRA_ARGS", "-n " + support::join_command(php_arguments(passed_on))}};
  if (!is_request)
    environment.insert({{"PATH_TRANSLATED", ""}, {"QUERY_STRING", ""}, {"SCRIPT_FILENAME", ""}});
  environment.insert(subject.environment.begin(), subject.environment.end());
  environment.insert({{"PATH_TRANSLATED", script},
                      {"QUERY_STRING", ""},
                      {"SCRIPT_FILENAME", script},
                      {"SKIP_IO_CAPTURE_TESTS", "1"},
                      {"SKIP_ONLINE_TESTS", ours_or("SKIP_ONLINE_TESTS", "1")},
                      {"TEMP", ours_or("TEMP", ours_or("TMPDIR", "/tmp"))},
                      {"TZ", ""}});
  // As with its options --asan and --repeat.
  if (has_sanitizer) environment.insert({{"SKIP_ASAN", "1"}, {"SKIP_PERF_SENSITIVE", "1"}});
  if (subject.requests > 1) environment.emplace("SKIP_REPEAT", "1");
  environment.insert(binaries.begin(), binaries.end());
  return environment;
}

Environment binaries_for_tests(const std::filesystem::path& binary) {
  Environment environment;
  for (const auto& [name, path] :
       Environment{{"TEST_PHP_EXECUTABLE", binary},
                   {"TEST_PHP_CGI_EXECUTABLE",
                    ours_or("TEST_PHP_CGI_EXECUTABLE", sibling_of(binary, "cgi", "php-cgi"))},
                   {"TEST_PHPDBG_EXECUTABLE",
                    ours_or("TEST_PHPDBG_EXECUTABLE", sibling_of(binary, "phpdbg", "phpdbg"))}}) {
    environment.emplace(name, path);
    environment.emplace(name + "_ESCAPED", "'" + support::replace_all(path, "'", "'\\''") + "'");
  }
  return environment;
}

}  // namespace offtrace::harness::php
