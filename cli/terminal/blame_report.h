// What `blame` has found, for people and for scripts.
#pragma once

#include <nlohmann/json.hpp>

#include "triage/application/commands.h"

namespace offtrace::cli {

std::string blame_text(const triage::BlameReport& report);
std::string known_bug_text(const triage::BlameReport::KnownCause& known);  // a part of that
nlohmann::ordered_json blame_json(const triage::BlameReport& report);

}  // namespace offtrace::cli
