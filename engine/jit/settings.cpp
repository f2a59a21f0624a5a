#include "engine/jit/settings.h"

#include <fmt/core.h>

#include <charconv>
#include <stdexcept>
#include <string>

namespace offtrace::jit {

void Settings::set(std::string_view name, std::string_view value) {
  std::string known;
  for (const SettingInfo& info : kSettings) {
    if (info.name != name) {
      known += fmt::format("{}{}", known.empty() ? "" : ", ", info.name);
      continue;
    }
    int number = 0;
    const char* last = value.data() + value.size();
    const auto [end, error] = std::from_chars(value.data(), last, number);
    if (error != std::errc() || end != last || number < info.least || number > info.greatest) {
      throw std::invalid_argument(fmt::format("setting {} takes a number from {} to {}, not '{}'",
                                              name, info.least, info.greatest, value));
    }
    this->*info.member = number;
    return;
  }
  throw std::invalid_argument(
      fmt::format("the built-in engine has no setting '{}' (it has {})", name, known));
}

}  // namespace offtrace::jit
