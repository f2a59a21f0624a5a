#include "harness/php/knobs.h"

#include <fmt/core.h>

#include <cstdlib>

namespace offtrace::harness::php {

std::string jit_setting(const std::string& digits) {
  // PHP would read a leading zero as part of a decimal number, but a reader might not.
  return digits == "0001" ? digits : std::to_string(std::stoi(digits));
}

std::optional<std::string> jit_with(const Configuration& configuration, const DigitChange& change) {
  const std::string given = configuration.ini.contains(kJit) ? configuration.ini.at(kJit) : "";
  int number = std::atoi(given.c_str());
  if (number == 0 || given == "1") number = configuration.mode == Mode::Tracing ? 1254 : 1205;
  std::string digits = fmt::format("{:04}", number);
  if (digits[change.digit] == change.value) return std::nullopt;
  digits[change.digit] = change.value;
  return jit_setting(digits);
}

unsigned long optimizer_level(const Configuration& configuration) {
  const auto given = configuration.ini.find(kLevel);
  return given == configuration.ini.end() ? kDefaultLevel
                                          : std::strtoul(given->second.c_str(), nullptr, 0);
}

}  // namespace offtrace::harness::php
