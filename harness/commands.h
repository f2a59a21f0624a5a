// What the oracle knows of applications and their test runners.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/oracle.h"

namespace offtrace::harness {

// Why a run in the interpreter shows that the command never got to its work, if it does.
std::optional<Doubt> failure_of_command(const Outcome& reference);

// Whether all that sets the runs apart is lines such as "Time: 00:00.120, Memory: 6.00 MB".
bool differ_only_in_measurements(std::span<const Run> runs);

// The subject without the lines that this divergence has found to vary by themselves, so that one
// run can tell whether it is wrong.
Subject quietened(Subject subject, const Judgement& divergence);

// The real paths of the scripts that it loads in the interpreter, in order. Costs a run.
std::vector<std::string> loaded_files(Target& target, Subject subject, const Limits& limits);

// As PHP source.
std::string php_literal(std::string_view text);

// For Subject::prelude: has this code run once all else has, at the end of each request.
std::string at_end_of_request(std::string_view code);

}  // namespace offtrace::harness
