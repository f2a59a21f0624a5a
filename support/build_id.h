// Tells one build of a program from another, which a version number does not.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace offtrace::support {

// Sixteen hexadecimal digits that change when one of the files is rebuilt, and not when it is
// copied. A file that is missing counts for nothing.
std::string build_id_of(std::span<const std::filesystem::path> files);

}  // namespace offtrace::support
