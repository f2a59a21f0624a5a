// Which script a web server would run for a path.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace offtrace::harness {

struct Route {
  std::filesystem::path script;
  std::string name;       // SCRIPT_NAME
  std::string path_info;  // what follows that
};

// A script under the entry script's folder that the path names, or else the entry script.
Route route_for(std::string_view path, const std::filesystem::path& entry);

}  // namespace offtrace::harness
