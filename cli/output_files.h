// Keeps an option that names an output from destroying a file that is something else.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace offtrace::cli {

// Throws support::Error if `path` holds something, and `is_replaceable` does not accept its text.
// `expected` completes "it is not ...".
void check_replaceable(const std::filesystem::path& path, std::string_view expected,
                       const std::function<bool(std::string_view)>& is_replaceable);

// The same for the file that --junit names.
void check_junit_file(const std::filesystem::path& path);

}  // namespace offtrace::cli
