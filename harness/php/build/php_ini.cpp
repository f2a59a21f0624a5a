#include "harness/php/build/php_ini.h"

#include <fmt/core.h>

#include "harness/php/build/extensions.h"
#include "harness/php/ini_value.h"
#include "harness/php/launch/launcher.h"
#include "harness/php/launch/messages.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

// The files give the names, and PHP the values, since the command line overrides some.
constexpr std::string_view kListSettings = R"(<?php
echo "\0";
foreach (array_filter([php_ini_loaded_file(), ...explode(",", (string) php_ini_scanned_files())]) as $file) {
    $text = (string) @file_get_contents(trim($file));
    preg_match_all('/^\h*((?:zend_)?extension)\h*=\h*["\']?([^"\';\r\n]+)/m', $text, $loads, PREG_SET_ORDER);
    if (PHP_SAPI != "cli" && preg_match('/^\h*\[((?:PATH|HOST)=.*)\]/mi', $text, $section)) echo "section=[$section[1]] in ", trim($file), "\0";
    foreach ($loads as [, $name, $value]) echo $name, "=", preg_replace('~^([^/]+)\.so$~', '$1', trim($value)), "\0";
    foreach (@parse_ini_string($text) ?: [] as $name => $value) {
        if (!str_ends_with($name, "extension") && is_string($value = get_cfg_var($name))) echo "$name=$value\0";
    }
}
echo "end";
)";

constexpr std::string_view kListDefaults = R"(<?php
foreach (ini_get_all(null, false) as $name => $value) echo "\0$name=", $value === "0" ? "" : $value;
echo "\0end";
)";

std::vector<std::pair<std::string, std::string>> list_settings(const LaunchOptions& options,
                                                               const Subject& probe, Ini ini) {
  const Outcome outcome = Launcher(options).run(probe, std::move(ini), {.limits = kGenerousLimits});
  if (const std::string_view error = ini_syntax_error(outcome); !error.empty())
    throw support::Error(fmt::format("php drops the rest of a php.ini after this: {}", error));
  const std::size_t end = outcome.output.rfind(std::string_view("\0end", 4));
  if (end == std::string::npos) {
    throw support::Error(fmt::format("{} does not run a script with its php.ini ({})",
                                     options.command.back(), describe_failure(outcome)));
  }
  std::vector<std::pair<std::string, std::string>> settings;
  const std::size_t start = outcome.output.find('\0');
  for (const std::string_view entry :
       support::split(std::string_view(outcome.output).substr(start, end - start), '\0')) {
    const std::size_t equals = entry.find('=');
    if (equals != std::string_view::npos)
      settings.emplace_back(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return settings;
}

}  // namespace

Ini read_php_ini(const Build& build, const std::filesystem::path& file) {
  LaunchOptions options = build.launch;
  options.forks = false;
  options.reads_php_ini = true;
  Subject probe = {std::string(kListSettings)};
  probe.php_ini = file;
  Ini ini;
  for (const auto& [name, value] : list_settings(options, probe, {{"opcache.enable_cli", "0"}})) {
    if (name == "section") {
      throw support::Error(fmt::format(
          "cannot pass on the section {}; give its settings in a php.ini without sections", value));
    }
    if (name.ends_with("extension") && hooks_the_engine(std::filesystem::path(value).stem()))
      continue;
    add_setting(ini, name, name == "extension" ? value : as_ini_value(value));
  }
  if (ini.empty()) return ini;
  options.reads_php_ini = false;
  Ini loads;
  if (ini.contains("extension")) loads["extension"] = ini["extension"];
  for (const auto& [name, value] : list_settings(options, {std::string(kListDefaults)}, loads)) {
    const auto own = ini.find(name);
    // The launcher has set a memory_limit of its own, and opcache's defaults need not be ours.
    if (own != ini.end() && name != "memory_limit" && !name.starts_with("opcache.") &&
        (own->second == "0" ? "" : own->second) == as_ini_value(value))
      ini.erase(own);
  }
  return ini;
}

}  // namespace offtrace::harness::php
