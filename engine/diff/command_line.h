// The command that repeats a run on real PHP without offtrace.
#pragma once

#include <string>

#include "engine/diff/target.h"

namespace offtrace::diff {

// A line for a shell, which runs `file` with exactly these settings.
std::string php_command_line(const TargetInfo& php, const Ini& ini, const std::string& file);

}  // namespace offtrace::diff
