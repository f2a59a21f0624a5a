#include "harness/php/profile.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "harness/oracle/commands.h"
#include "harness/php/build/extensions.h"
#include "harness/php/feedback.h"
#include "harness/php/knobs.h"
#include "harness/phpt/phpt.h"
#include "support/random.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

// The function JIT compiles at a set time, but for its trigger 3.
bool counts_heat(const Configuration& configuration) {
  return configuration.mode == Mode::Tracing ||
         (configuration.mode == Mode::Function && !jit_with(configuration, {kTrigger, '3', ""}));
}

// run-tests.php replaces PHP's defaults for these, unless the test names them.
bool is_set_by_runner(std::string_view name) {
  return name.starts_with("opcache.jit_hot_") || name == "opcache.jit_max_root_traces" ||
         name == "opcache.jit_max_side_traces" || name == "opcache.jit_max_exit_counters";
}

}  // namespace

Profile::Profile(const Build& build, const Ini& users)
    : TargetProfile(build.info),
      settings_(users, build.extension, modules_in_tree(build)),
      defaults_(build.launch.defaults) {}

std::vector<Configuration> Profile::matrix(const Subject& subject) const {
  return info.has_side_effects ? settings_.fewest(subject) : settings_.matrix(subject);
}

Ini Profile::common_ini(const Subject& subject) const {
  return settings_.common(subject);
}

// One run besides the reference: a second finds less than that time finds in other programs.
std::vector<Configuration> Profile::for_trial(const Subject& subject,
                                              std::optional<std::uint64_t> variation,
                                              std::uint64_t number) const {
  if (variation) return {settings_.vary(subject, *variation)};
  std::vector<Configuration> usual = settings_.usual(subject);
  // The JITs run the optimizer as well.
  std::erase_if(usual, [](const Configuration& each) { return each.mode == Mode::Optimizer; });
  return {usual[support::scramble(number) % usual.size()]};
}

// php-src's form asks for all of `php -v`, which names opcache once that is loaded.
std::string Profile::version_text() const {
  support::Command command = {.arguments = {info.path, "-n", "-v"},
                              .environment = info.environment};
  const Ini ini = settings_.usual({}).front().ini;
  if (ini.contains("zend_extension"))
    command.arguments.insert(command.arguments.begin() + 2,
                             "-dzend_extension=" + ini.at("zend_extension"));
  const support::ProcessResult result =
      support::run_process(command, {.timeout = kGenerousLimits.timeout});
  return result.succeeded() ? result.output : TargetProfile::version_text();
}

// Each build loads opcache in its own way.
Configuration Profile::adopt(const Subject& subject, const Configuration& foreign) const {
  Configuration own = foreign;
  own.ini.erase("zend_extension");
  const Configuration usual = settings_.usual(subject).front();
  if (usual.ini.contains("zend_extension"))
    own.ini["zend_extension"] = usual.ini.at("zend_extension");
  return own;
}

std::optional<Configuration> Profile::as_written(const Subject& subject) const {
  return settings_.as_written(subject);
}

// Some version or other needs each.
bool Profile::is_switch(std::string_view setting) const {
  constexpr std::array<std::string_view, 6> kSwitches = {
      "zend_extension",     "opcache.enable",
      "opcache.enable_cli", "opcache.file_update_protection",
      "opcache.jit",        "opcache.jit_buffer_size"};
  return std::ranges::count(kSwitches, setting) > 0;
}

// `opcache.jit=1254` becomes `opcache.jit=tracing`, with a buffer that does not fill.
Configuration Profile::with_mode_by_name(Configuration configuration) const {
  const auto jit = configuration.ini.find("opcache.jit");
  if (jit != configuration.ini.end() && configuration.mode != Mode::Optimizer) {
    jit->second = name_of(configuration.mode);
  }
  return with_room_to_spare(configuration).value_or(configuration);
}

std::optional<Configuration> Profile::with_room_to_spare(const Configuration& configuration) const {
  if (!has_small_buffer(configuration)) return std::nullopt;
  Configuration roomy = configuration;
  roomy.ini[kBuffer] = kUsualBuffer;
  return roomy;
}

Configuration Profile::with_least_room(Configuration configuration) const {
  configuration.ini[kBuffer] = "4K";
  return configuration;
}

std::vector<Configuration> Profile::more_eager(const Configuration& configuration) const {
  std::vector<Configuration> rows;
  // A bug of entering a function at a loop needs the loop to get hot first.
  for (const Ini& thresholds :
       {thresholds_at("1"), thresholds_at("2"), Ini{{"opcache.jit_hot_loop", "1"}},
        Ini{{"opcache.jit_hot_loop", "2"}}}) {
    Configuration row = {configuration.mode, thresholds};
    row.ini.insert(configuration.ini.begin(), configuration.ini.end());
    if (counts_heat(row) && row != configuration) rows.push_back(std::move(row));
  }
  return rows;
}

void Profile::observe(const Outcome& outcome, Observed& observed) const {
  observe_trace_log(outcome.trace_log, observed);
}

// A php.ini is not spelt out, unless it has a say in opcache's work.
std::vector<std::string> Profile::setting_arguments(const Subject& subject,
                                                    const Configuration& configuration) const {
  const bool keeps_php_ini =
      !subject.inherited.empty() && std::ranges::none_of(subject.inherited, [](const auto& entry) {
        return entry.first.starts_with("opcache.") && entry.first != "opcache.jit";
      });
  Subject bare = subject;
  if (keeps_php_ini) bare.inherited.clear();
  Ini ini = all_settings(bare, configuration);
  if (keeps_php_ini && subject.inherited.contains("zend_extension")) ini.erase("zend_extension");
  std::vector<std::string> words = php_arguments(ini);
  if (!keeps_php_ini) words.insert(words.begin(), "-n");
  if (keeps_php_ini && !subject.php_ini.empty())
    words.insert(words.begin(), {"-c", subject.php_ini});
  return words;
}

std::optional<std::string> Profile::plain_command(const Subject& subject,
                                                  const Configuration& configuration,
                                                  const std::string& file) const {
  if (info.is_web_server) return std::nullopt;
  std::vector<std::string> words;
  for (const Environment& variables : {info.environment, subject.environment}) {
    for (const auto& [name, value] : variables) words.push_back(fmt::format("{}={}", name, value));
  }
  words.insert(words.end(), info.wrapper.begin(), info.wrapper.end());
  words.insert(words.end(), subject.other_command.begin(), subject.other_command.end());
  if (subject.other_command.empty()) {
    words.push_back(info.path);
    if (subject.requests > 1)
      words.insert(words.end(), {"--repeat", std::to_string(subject.requests)});
    for (std::string& word : setting_arguments(subject, configuration))
      words.push_back(std::move(word));
    words.push_back(file.starts_with('-') ? "./" + file : file);
  }
  words.insert(words.end(), subject.arguments.begin(), subject.arguments.end());
  // A shell takes no quotes round the name of a variable.
  if (!subject.environment.empty()) words.insert(words.begin(), "env");
  return (subject.input.empty() ? "" : support::printf_command(subject.input) + " | ") +
         support::join_command(words);
}

// A child reads php.ini for itself, and then the folders that this variable adds.
std::string Profile::with_children(const Configuration& configuration,
                                   const std::string& command) const {
  std::string lines;
  for (const auto& [name, value] : configuration.ini) {
    if (name != "zend_extension") lines += fmt::format("{}={}\n", name, value);
  }
  return fmt::format(
      "(d=$(mktemp -d); {} >$d/jit.ini; ln -s {} $d/php; export PATH=$d:$PATH "
      "PHP_INI_SCAN_DIR=:$d; {})",
      support::printf_command(lines), support::join_command({&info.path, 1}), command);
}

TargetProfile::TestSetup Profile::as_test(const Subject& subject,
                                          const Configuration& configuration) const {
  Configuration for_runner = configuration;
  for_runner.ini.erase("zend_extension");  // the runner loads what --EXTENSIONS-- names
  for (const auto& [name, value] : defaults_) {
    if (configuration.mode != Mode::Optimizer && is_set_by_runner(name))
      for_runner.ini.try_emplace(name, value);
  }
  std::vector<std::string> extensions = extensions_in(subject.ini);
  extensions.insert(extensions.begin(), "opcache");
  Subject for_test = subject;
  for_test.ini.erase("extension");
  // The runner makes one request, so the test starts a php of its own.
  if (subject.requests > 1) {
    std::vector<std::string> words = php_arguments(all_settings(subject, configuration));
    words.insert(words.begin(), {"-n", "--repeat", std::to_string(subject.requests)});
    for_test.script = fmt::format(
        "<?php\npassthru(escapeshellarg(PHP_BINARY) . {} . escapeshellarg(__DIR__ . '/{}') . "
        "{});\n",
        php_literal(" " + support::join_command(words) + " "), repeated_script_name(subject),
        php_literal(" " + support::join_command(subject.arguments)));
    for_test.arguments.clear();
  }
  return {TargetProfile::as_test(for_test, for_runner).subject, extensions};
}

}  // namespace offtrace::harness::php
