#include "harness/model/configuration.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/text.h"

namespace offtrace::harness {
namespace {

constexpr const char* kBufferSize = "opcache.jit_buffer_size";

// What every run with opcache has, or what the mode's name already says.
bool goes_without_saying(const Configuration& configuration, std::string_view name,
                         std::string_view value) {
  constexpr std::array<std::string_view, 5> kSwitches = {
      "zend_extension", "opcache.enable", "opcache.enable_cli", "opcache.validate_timestamps",
      "opcache.file_update_protection"};
  return std::find(kSwitches.begin(), kSwitches.end(), name) != kSwitches.end() ||
         (name == kBufferSize && !has_small_buffer(configuration)) ||
         (name == "opcache.jit" && (value == "disable" || find_mode(value)));
}

}  // namespace

void add_setting(Ini& ini, std::string_view name, std::string_view value) {
  std::string& present = ini[std::string(name)];
  if (name != "extension" || present.empty()) {
    present = value;
  } else if (!support::contains(fmt::format(",{},", present), fmt::format(",{},", value))) {
    present += fmt::format(",{}", value);
  }
}

std::vector<std::string> extensions_in(const Ini& ini) {
  std::vector<std::string> names;
  if (const auto list = ini.find("extension"); list != ini.end()) {
    for (const std::string_view name : support::split(list->second, ',')) names.emplace_back(name);
  }
  return names;
}

void remove_extension(Ini& ini, std::string_view name) {
  const std::vector<std::string> names = extensions_in(ini);
  ini.erase("extension");
  for (const std::string& other : names) {
    if (other != name) add_setting(ini, "extension", other);
  }
}

std::vector<std::string> php_arguments(const Ini& ini) {
  std::vector<std::string> arguments;
  for (const auto& [name, value] : ini) {
    // To php, what follows a newline is another setting.
    std::string lines = support::replace_all(fmt::format("{}={}", name, value), "\n", " ");
    if (name == "extension") lines = support::replace_all(lines, ",", "\nextension=");
    for (const std::string_view line : support::split_lines(lines)) {
      arguments.insert(arguments.end(), {"-d", std::string(line)});
    }
  }
  return arguments;
}

void add_once(std::vector<Configuration>& matrix, Configuration configuration) {
  if (std::ranges::count(matrix, configuration) == 0) matrix.push_back(std::move(configuration));
}

std::optional<Configuration> first_in_mode(const std::vector<Configuration>& matrix, Mode mode) {
  const auto found = std::ranges::find(matrix, mode, &Configuration::mode);
  return found == matrix.end() ? std::nullopt : std::optional(*found);
}

bool has_small_buffer(const Configuration& configuration) {
  return configuration.ini.contains(kBufferSize) &&
         configuration.ini.at(kBufferSize).ends_with('K');
}

std::string describe(const Configuration& configuration) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : configuration.ini) {
    if (goes_without_saying(configuration, name, value)) continue;
    const std::string short_name =
        support::replace_all(support::replace_all(name, "opcache.jit_", ""), "opcache.", "");
    settings.push_back(fmt::format("{}={}", short_name, value));
  }
  if (settings.empty()) return std::string(name_of(configuration.mode));
  return fmt::format("{} ({})", name_of(configuration.mode), support::join(settings, " "));
}

}  // namespace offtrace::harness
