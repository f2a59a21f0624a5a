#include "harness/php/settings.h"

#include <fmt/core.h>

#include <cstdlib>
#include <optional>

#include "support/random.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

bool is_for_opcache(const std::string& name, const std::string& value) {
  return name.starts_with("opcache.") ||
         (name == "zend_extension" && support::contains(value, "opcache"));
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

Ini thresholds_at(const std::string& count) {
  return {{"opcache.jit_hot_loop", count},
          {"opcache.jit_hot_func", count},
          {"opcache.jit_hot_return", count},
          {"opcache.jit_hot_side_exit", count}};
}

}  // namespace

std::vector<Configuration> Settings::matrix(const Subject& subject) const {
  std::vector<Configuration> matrix = {complete(Mode::Optimizer, {}, subject)};
  for (const Ini& thresholds : {Ini(), thresholds_at("1"), thresholds_at("2")}) {
    add_once(matrix, complete(Mode::Tracing, thresholds, subject));
  }
  matrix.push_back(complete(Mode::Function, {}, subject));
  return matrix;
}

Configuration Settings::vary(std::uint64_t seed) const {
  support::Random random(seed);
  std::string digits = random.one_of({"1", "1", "0"});  // AVX
  digits += random.one_of({"2", "2", "2", "1", "0"});   // register allocation
  const std::string trigger = random.one_of({"5", "5", "5", "5", "5", "5", "0", "1", "3"});
  digits += trigger;
  digits += random.one_of({"4", "4", "4", "5", "5", "3", "2", "1"});  // level
  // PHP would read a leading zero as part of a decimal number, but a reader might not.
  Ini ini = {{"opcache.jit", std::to_string(std::stoi(digits))}};
  if (trigger == "5" || trigger == "3") {
    ini["opcache.jit_hot_loop"] = random.one_of({"1", "2", "3", "5", "8", "16", "61"});
    ini["opcache.jit_hot_func"] = random.one_of({"1", "2", "3", "8", "32", "127"});
  }
  if (trigger != "5") return complete(Mode::Function, ini, {});
  ini["opcache.jit_hot_return"] = random.one_of({"1", "2", "4", "8"});
  ini["opcache.jit_hot_side_exit"] = random.one_of({"1", "2", "3", "8"});
  ini["opcache.jit_max_loop_unrolls"] = random.one_of({"1", "2", "4", "8", "8"});
  ini["opcache.jit_max_recursive_calls"] = random.one_of({"1", "2", "2", "4"});
  ini["opcache.jit_max_recursive_returns"] = random.one_of({"0", "1", "2", "2", "3"});
  ini["opcache.jit_max_polymorphic_calls"] = random.one_of({"0", "1", "2", "2"});
  return complete(Mode::Tracing, ini, {});
}

Ini Settings::common(const Subject& subject) const {
  Ini ini = users_for(subject);
  std::erase_if(ini, [](const auto& entry) { return is_for_opcache(entry.first, entry.second); });
  return ini;
}

Ini Settings::for_run(const Subject& subject, const Configuration& configuration) const {
  Ini ini = common(subject);
  if (configuration.mode == Mode::Interpreter) {
    ini["opcache.enable_cli"] = "0";
    return ini;
  }
  for (const auto& [name, value] : configuration.ini) ini[name] = value;
  return ini;
}

Ini Settings::users_for(const Subject& subject) const {
  Ini ini = users_;
  ini.insert(subject.ini.begin(), subject.ini.end());
  return ini;
}

Configuration Settings::complete(Mode mode, Ini ini, const Subject& subject) const {
  ini["opcache.enable_cli"] = "1";
  // Without this, opcache silently passes over a file that was written in the last two seconds.
  ini["opcache.file_update_protection"] = "0";
  ini.try_emplace("opcache.jit", mode == Mode::Optimizer ? "disable" : name_of(mode));
  if (mode != Mode::Optimizer) ini["opcache.jit_buffer_size"] = "64M";
  if (!extension_.empty()) ini["zend_extension"] = extension_;

  for (const auto& [name, value] : users_for(subject)) {
    // A file cache would hand one program's bytecode to the next, which has the same path.
    if (!name.starts_with("opcache.") || name.starts_with("opcache.file_cache")) continue;
    if (mode == Mode::Optimizer && name.starts_with("opcache.jit")) continue;
    // The user's choice of one JIT leaves the other in the matrix.
    if (name == "opcache.jit" && jit_named_by(value).value_or(mode) != mode) continue;
    ini[name] = name == "opcache.optimization_level" ? without_unsafe_passes(value) : value;
  }
  return {mode, std::move(ini)};
}

}  // namespace offtrace::harness::php
