#include "harness/php/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <tuple>

#include "harness/php/ini_value.h"
#include "harness/php/knobs.h"
#include "harness/php/launch/test_runner.h"
#include "support/random.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

// What is preloaded may be a part of the program, which even the reference needs.
bool is_for_opcache(const std::string& name, const std::string& value) {
  return (name.starts_with("opcache.") && !name.starts_with("opcache.preload")) ||
         (name == "zend_extension" && support::contains(value, "opcache"));
}

bool is_diagnostic(const std::string& name) {
  return name == "opcache.error_log" || name == "opcache.log_verbosity_level" ||
         name == "opcache.jit_debug" || name == "opcache.opt_debug_level";
}

// A file cache would hand one program's bytecode to the next, which has the same path.
bool is_file_cache(const std::string& name) {
  return name.starts_with("opcache.file_cache");
}

bool is_on(const Ini& ini, const std::string& name) {
  const auto found = ini.find(name);
  const std::string value = found == ini.end() ? "" : support::to_lower(found->second);
  return value == "1" || value == "on" || value == "true" || value == "yes";
}

// The JIT that a value of opcache.jit asks for. In the digits CRTO, the trigger T is 5 for tracing.
std::optional<Mode> jit_named_by(std::string value) {
  std::erase(value, '"');
  value = support::to_lower(value);
  if (value == "tracing" || value == "on" || value == "true" || value == "yes" || value == "1") {
    return Mode::Tracing;
  }
  if (value == "function") return Mode::Function;
  const int digits = std::atoi(value.c_str());
  if (digits <= 0) return std::nullopt;
  return digits / 10 % 10 == 5 ? Mode::Tracing : Mode::Function;
}

// Two of the optimizer's passes change behaviour by design. php-src's tests often ask for -1.
std::string without_unsafe_passes(const std::string& level) {
  constexpr long kUnsafePasses = 1L << 14 | 1L << 16;
  const long passes = std::strtol(level.c_str(), nullptr, 0);
  if ((passes & kUnsafePasses) == 0) return level;
  return fmt::format("0x{:X}", passes & 0x7FFFFFFF & ~kUnsafePasses);
}

// Only the row of the user's own settings gets these, and only for a command.
bool is_withheld(const std::string& name, const std::string& value) {
  return is_file_cache(name) || (name == kLevel && without_unsafe_passes(value) != value);
}

// As far as its own text and name tell. The audit finds any other.
bool uses_phar(const Subject& subject) {
  return subject.place && (support::contains(subject.place->script.native(), ".phar") ||
                           support::contains(subject.script, ".phar") ||
                           support::contains(subject.script, "phar://"));
}

// A pinned clock seldom gets to opcache's next look at the files.
Ini noticing_deploys(const Subject& subject) {
  return subject.web_requests.empty() ? Ini() : Ini{{kRevalidation, "0"}};
}

// What php.ini says of these would switch off the very modes that are to be compared.
bool is_left_to_the_matrix(const std::string& name) {
  return name.starts_with("opcache.jit") || name.starts_with("opcache.enable") ||
         name == "opcache.file_update_protection" || name == "zend_extension";
}

}  // namespace

Ini thresholds_at(const std::string& count) {
  return {{"opcache.jit_hot_loop", count},
          {"opcache.jit_hot_func", count},
          {"opcache.jit_hot_return", count},
          {"opcache.jit_hot_side_exit", count}};
}

// As the test of an optimizer's bug is, which has to be able to pass.
bool is_test_without_jit(const Subject& subject) {
  return subject.is_test && subject.ini.contains(kJit) && !jit_named_by(subject.ini.at(kJit));
}

std::vector<Configuration> Settings::usual(const Subject& subject) const {
  Ini eager = thresholds_at("1");
  if (subject.is_test) eager.merge(runner_opcache_settings());
  std::vector<Configuration> rows = {complete(Mode::Optimizer, {}, subject)};
  for (Ini thresholds : {Ini(), eager, thresholds_at("2")}) {
    // An application would use these up before it came to its own code.
    for (const char* limit : {"root_traces", "side_traces", "exit_counters"}) {
      if (subject.is_command && !thresholds.empty())
        thresholds[fmt::format("opcache.jit_max_{}", limit)] = "100000";
    }
    if (!thresholds.empty()) thresholds.merge(noticing_deploys(subject));
    add_once(rows, complete(Mode::Tracing, thresholds, subject));
  }
  rows.push_back(complete(Mode::Function, {}, subject));
  return rows;
}

std::optional<Configuration> Settings::own(const Subject& subject) const {
  if (std::optional<Configuration> row = unlike_others(subject))
    return row->mode == Mode::Optimizer ? std::nullopt : row;
  const Ini given = users_for(subject);
  if (!given.contains(kJit) && !given.contains(kBuffer)) return std::nullopt;
  const std::optional<Mode> mode = jit_named_by(given.contains(kJit) ? given.at(kJit) : "tracing");
  return mode ? std::optional(complete(*mode, {}, subject)) : std::nullopt;
}

std::optional<Configuration> Settings::unlike_others(const Subject& subject) const {
  Ini given = subject.inherited;
  for (const auto& [name, value] : users_for(subject)) given[name] = value;
  // All rows have the user's other settings as they are, and those of the JIT that -d gives.
  const auto is_changed_elsewhere = [&](const auto& entry) {
    const auto& [name, value] = entry;
    if (is_diagnostic(name)) return false;
    if (name.starts_with("opcache.jit")) return subject.inherited.contains(name);
    return subject.is_command && is_withheld(name, value);
  };
  // A JIT without a buffer is off, and the user wants to know what it would do.
  if (given.contains(kBuffer) && std::atoi(given[kBuffer].c_str()) == 0) given.erase(kBuffer);
  Ini own;
  std::ranges::copy_if(given, std::inserter(own, own.end()), is_changed_elsewhere);
  if (own.empty()) return std::nullopt;
  // Before PHP 8.4 a buffer was enough to switch the tracing JIT on.
  const Mode mode =
      jit_named_by(given.contains(kJit) ? given[kJit] : "tracing").value_or(Mode::Optimizer);
  if (mode == Mode::Optimizer)
    std::erase_if(own, [](const auto& entry) { return entry.first.starts_with("opcache.jit"); });
  if (own.empty()) return std::nullopt;
  Configuration row = complete(mode, {}, subject);
  for (const auto& [name, value] : own) row.ini[name] = value;
  return row;
}

std::vector<Configuration> Settings::with_own_jit(const Subject& subject,
                                                  std::vector<Configuration> rows) const {
  std::optional<Configuration> row = unlike_others(subject);
  if (!row) return rows;
  std::erase(rows, *row);
  rows.insert(std::ranges::find_if(
                  rows, [](const Configuration& each) { return each.mode != Mode::Optimizer; }),
              std::move(*row));
  return rows;
}

std::vector<Configuration> Settings::matrix(const Subject& subject) const {
  if (is_test_without_jit(subject)) return {complete(Mode::Optimizer, {}, subject)};
  std::vector<Configuration> rows = with_own_jit(subject, usual(subject));
  const auto add = [&](Mode mode, Ini ini) {
    ini.merge(noticing_deploys(subject));
    add_once(rows, complete(mode, std::move(ini), subject));
  };
  add(Mode::Tracing, {{"opcache.jit_max_polymorphic_calls", "0"}});
  // Every instruction calls the VM's handler.
  add(Mode::Tracing, {{"opcache.jit", "1251"}});
  // Without AVX, as on many virtual machines, floating-point instructions have two operands.
  add(Mode::Tracing, {{"opcache.jit", jit_setting("0254")}});
  // It enters a function in the middle, once that is hot.
  add(Mode::Function, {{"opcache.jit", "1235"}});
  // It compiles each function alone, at its first call, which PHP refuses to do with preloading.
  if (!preloads(subject)) add(Mode::Function, {{"opcache.jit", "1214"}});
  return rows;
}

std::vector<Configuration> Settings::fewest(const Subject& subject) const {
  if (is_test_without_jit(subject)) return {complete(Mode::Optimizer, {}, subject)};
  std::vector<Configuration> rows = {complete(Mode::Tracing, {}, subject)};
  add_once(rows, complete(Mode::Tracing, thresholds_at("1"), subject));
  rows.push_back(complete(Mode::Function, {}, subject));
  return with_own_jit(subject, std::move(rows));
}

std::optional<Configuration> Settings::as_written(const Subject& subject) const {
  Ini ini = users_for(subject);
  // Only a test has a name of its own in a file cache, and cleans that up.
  std::erase_if(ini, [&](const auto& entry) {
    return !entry.first.starts_with("opcache.") || (is_file_cache(entry.first) && !subject.is_test);
  });
  if (ini.empty()) return std::nullopt;
  ini.merge(thresholds_at("1"));
  ini.merge(runner_opcache_settings());
  ini.try_emplace("opcache.file_update_protection", "0");
  if (!extension_.empty()) ini["zend_extension"] = extension_;
  if (!is_on(ini, "opcache.enable_cli")) return Configuration{Mode::Interpreter, std::move(ini)};
  const std::optional<Mode> jit =
      ini.contains("opcache.jit") ? jit_named_by(ini["opcache.jit"]) : std::nullopt;
  return Configuration{jit.value_or(Mode::Optimizer), std::move(ini)};
}

Ini Settings::diagnostics(const Subject& subject) const {
  Ini ini = users_for(subject);
  std::erase_if(ini, [](const auto& entry) { return !is_diagnostic(entry.first); });
  return ini;
}

Configuration Settings::vary(const Subject& subject, std::uint64_t seed) const {
  support::Random random(seed);
  std::string digits = random.one_of({"1", "1", "0"});  // AVX
  digits += random.one_of({"2", "2", "2", "1", "0"});   // register allocation
  std::string trigger = random.one_of({"5", "5", "5", "5", "5", "5", "0", "1", "3"});
  if (trigger == "1" && preloads(subject)) trigger = "0";  // PHP would refuse
  digits += trigger;
  digits += random.one_of({"4", "4", "4", "5", "5", "3", "2", "1"});  // level
  Ini ini = {{"opcache.jit", jit_setting(digits)}};
  // With some passes off, the rest and the JIT meet code that they are otherwise spared.
  if (random.percent(25)) {
    unsigned long level = kDefaultLevel;
    for (const OptimizerPass& pass : kOptimizerPasses)
      level &= ~(random.percent(30) ? 1UL << pass.bit : 0);
    ini[kLevel] = fmt::format("0x{:X}", level);
  }
  // A stray write to shared memory then crashes, as it does under php-src's runner and fuzzers.
  if (random.percent(25)) ini["opcache.protect_memory"] = "1";
  // A server fills its buffer in the end, in the middle of any trace. The JIT's stubs take 2.5 KiB.
  if (random.percent(15)) ini[kBuffer] = random.one_of({"8K", "8K", "12K", "16K"});
  if (trigger == "5" || trigger == "3") {
    ini["opcache.jit_hot_loop"] = random.one_of({"1", "2", "3", "5", "8", "16", "61"});
    ini["opcache.jit_hot_func"] = random.one_of({"1", "2", "3", "8", "32", "127"});
  }
  if (trigger != "5") return complete(Mode::Function, ini, subject);
  ini["opcache.jit_hot_return"] = random.one_of({"1", "2", "4", "8"});
  ini["opcache.jit_hot_side_exit"] = random.one_of({"1", "2", "3", "8"});
  ini["opcache.jit_max_loop_unrolls"] = random.one_of({"1", "2", "4", "8", "8"});
  ini["opcache.jit_max_recursive_calls"] = random.one_of({"1", "2", "2", "4"});
  ini["opcache.jit_max_recursive_returns"] = random.one_of({"0", "1", "2", "2", "3"});
  ini["opcache.jit_max_polymorphic_calls"] = random.one_of({"0", "1", "2", "2"});
  // An application reaches these limits, and a short program only if they are low.
  for (const auto& [limit, least, most] : {std::tuple("max_root_traces", 2, 8),
                                           {"max_side_traces", 0, 2},
                                           {"max_exit_counters", 8, 64},
                                           {"blacklist_root_trace", 1, 2},
                                           {"blacklist_side_trace", 1, 2},
                                           {"max_trace_length", 8, 64}}) {
    if (random.percent(8))
      ini[fmt::format("opcache.jit_{}", limit)] = std::to_string(random.between(least, most));
  }
  return complete(Mode::Tracing, ini, subject);
}

Ini Settings::common(const Subject& subject) const {
  Ini ini = users_for(subject);
  std::erase_if(ini, [](const auto& entry) { return is_for_opcache(entry.first, entry.second); });
  if (subject.is_test) ini.merge(runner_settings());
  // What a php.ini loads lies where that says.
  if (!modules_.empty() && (subject.is_test || ini.contains("extension")) &&
      !subject.inherited.contains("extension"))
    ini.try_emplace("extension_dir", as_ini_value(modules_));
  return ini;
}

bool Settings::preloads(const Subject& subject) const {
  const Ini ini = users_for(subject);
  return ini.contains("opcache.preload") && !ini.at("opcache.preload").empty();
}

std::vector<Omission> Settings::omissions(const Subject& subject) const {
  std::vector<Omission> all;
  if (preloads(subject) && !subject.runs_without_preloading)
    all.push_back({"preloading", "the program needs it, so the reference preloads too"});
  for (const auto& [name, value] : users_for(subject)) {
    if (!subject.is_command && is_withheld(name, value))
      all.push_back({"the setting " + name,
                     "it changes what programs do by design, so only a "
                     "command after -- is run with it"});
  }
  return all;
}

Ini Settings::for_run(const Subject& subject, const Configuration& configuration) const {
  Ini ini = common(subject);
  if (configuration.mode == Mode::Interpreter) {
    ini["opcache.enable_cli"] = "0";
    // A user's program may call opcache's functions, and only opcache can preload.
    if (!extension_.empty() && (subject.place || preloads(subject)))
      ini["zend_extension"] = extension_;
    if (preloads(subject) && !subject.runs_without_preloading) {
      ini["opcache.enable_cli"] = "1";
      ini["opcache.optimization_level"] = "0";
      ini["opcache.jit"] = "disable";
    }
    return ini;
  }
  for (const auto& [name, value] : configuration.ini) ini[name] = value;
  return ini;
}

Ini Settings::users_for(const Subject& subject) const {
  Ini ini = subject.inherited;
  std::erase_if(ini, [](const auto& entry) { return is_left_to_the_matrix(entry.first); });
  for (const Ini* given : {&subject.ini, &users_}) {
    if (given == &users_ && subject.has_own_settings) break;
    for (const auto& [name, value] : *given) add_setting(ini, name, value);
  }
  return ini;
}

Configuration Settings::complete(Mode mode, Ini ini, const Subject& subject) const {
  ini["opcache.enable_cli"] = "1";
  // Without this, opcache silently passes over a file that was written in the last two seconds.
  ini["opcache.file_update_protection"] = "0";
  ini.try_emplace("opcache.jit", mode == Mode::Optimizer ? "disable" : name_of(mode));
  if (mode != Mode::Optimizer) ini.try_emplace(kBuffer, kUsualBuffer);
  if (!extension_.empty()) ini["zend_extension"] = extension_;
  // And over one without a date, as those of a phar often are.
  if (uses_phar(subject)) ini["opcache.validate_timestamps"] = "0";

  for (const auto& [name, value] : users_for(subject)) {
    if (name == "zend_extension" || !is_for_opcache(name, value) || is_file_cache(name) ||
        is_diagnostic(name))
      continue;
    if (mode == Mode::Optimizer && name.starts_with("opcache.jit")) continue;
    // The user's choice of one JIT leaves the other in the matrix.
    if (name == "opcache.jit" && jit_named_by(value).value_or(mode) != mode) continue;
    ini[name] = name == "opcache.optimization_level" ? without_unsafe_passes(value) : value;
  }
  return {mode, std::move(ini)};
}

}  // namespace offtrace::harness::php
