// What the owner of an application wants to know: which modes are safe, whether they are worth it,
// and how long they last.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <vector>

#include "harness/phpt/judge.h"
#include "triage/reports/junit.h"

namespace offtrace::cli {

// Both are empty unless it is a command with a verdict.
std::string summary_text(const harness::Judged& judged);
nlohmann::ordered_json summary_json(const harness::Judged& judged);

// One for each mode of such a command, or else one for all. `report` is what `diff` prints.
std::vector<triage::junit::Case> junit_cases(const harness::Judged& judged,
                                             const std::string& report);

// Both are empty unless it has been soaked.
std::string soak_text(const harness::Input& input);
nlohmann::ordered_json soak_json(const harness::Input& input);

}  // namespace offtrace::cli
