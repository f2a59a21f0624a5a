#include "harness/php/build/extensions.h"

#include <algorithm>

#include "harness/model/configuration.h"

namespace offtrace::harness::php {
namespace {

bool is_built_in(const Build& build, const std::string& name) {
  return std::ranges::count(build.built_in_extensions, name) > 0;
}

bool is_shared(const Build& build, const std::string& name) {
  std::error_code missing;
  return is_regular_file(build.extension_folder / (name + ".so"), missing);
}

}  // namespace

bool hooks_the_engine(const std::string& name) {
  return name == "xdebug" || name == "pcov" || name == "blackfire" || name == "ddtrace" ||
         name == "newrelic";
}

std::vector<std::string> usual_extensions(const Build& build, const Ini& php_ini) {
  std::vector<std::string> names = extensions_in(php_ini);
  std::erase_if(names, [&](const std::string& name) { return !is_shared(build, name); });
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
