// What the commands that report findings share.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "fuzz/findings/store.h"

namespace offtrace::cli {

// What `offtrace diff` needs to make the built-in engine the same again.
std::vector<std::string> engine_arguments(const diff::TargetOptions& options);

// Two lines: the id with a summary, and the path of the reproducer.
std::string finding_line(const fuzz::StoredFinding& finding, std::FILE* stream);

}  // namespace offtrace::cli
