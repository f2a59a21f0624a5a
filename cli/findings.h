// What the commands that report findings share.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "triage/store/store.h"

namespace offtrace::cli {

// Two lines: the id with a summary, and the path of the reproducer.
std::string finding_line(const triage::StoredFinding& finding, std::FILE* stream);

}  // namespace offtrace::cli
