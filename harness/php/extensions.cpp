#include "harness/php/extensions.h"

#include <algorithm>

#include "harness/configuration.h"
#include "support/text.h"

namespace offtrace::harness::php {
namespace {

bool is_built_in(const Build& build, const std::string& name) {
  return std::ranges::count(build.built_in_extensions, name) > 0;
}

bool is_shared(const Build& build, const std::string& name) {
  std::error_code missing;
  return is_regular_file(build.extension_folder / (name + ".so"), missing);
}

// These load as zend_extension, and a debugger or a profiler turns the JIT off.
bool hooks_the_engine(const std::string& name) {
  return name == "xdebug" || name == "pcov" || name == "blackfire" || name == "ddtrace" ||
         name == "newrelic";
}

}  // namespace

std::vector<std::string> usual_extensions(const Build& build) {
  const support::ProcessResult listed = support::run_process(
      {.arguments = {build.info.path, "-d", "opcache.enable_cli=0", "-r",
                     R"(echo "\n", strtolower(implode("\n", get_loaded_extensions()));)"},
       .environment = build.launch.environment},
      {.timeout = build.launch.start_up_patience});
  std::vector<std::string> names;
  for (const std::string_view line : support::split_lines(listed.output)) {
    const std::string name(line);
    if (!is_built_in(build, name) && is_shared(build, name) && !hooks_the_engine(name))
      names.push_back(name);
  }
  return names;
}

std::optional<std::string> load_extensions(const Build& build, std::span<const std::string> names,
                                           Ini& ini) {
  const auto lists = [](const Ini& settings, const std::string& name) {
    return std::ranges::any_of(extensions_in(settings), [&](std::string_view file) {
      return std::filesystem::path(file).stem() == name;
    });
  };
  for (const std::string& name : names) {
    if (is_built_in(build, name) || lists(ini, name) || lists(build.users, name)) continue;
    if (!is_shared(build, name) || hooks_the_engine(name)) return name;
    add_setting(ini, "extension", name);
  }
  return std::nullopt;
}

}  // namespace offtrace::harness::php
