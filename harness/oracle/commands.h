// What the oracle knows of applications and their test runners.
#pragma once

#include <string>
#include <vector>

#include "harness/oracle/oracle.h"

namespace offtrace::harness {

// Whether php would run this file's text, and not merely print it.
bool is_php_program(std::string_view text);

// A subject that starts a command which is no PHP program, in the current folder.
Subject starting(std::vector<std::string> command);

// The subject without the lines that this divergence has found to vary by themselves, so that one
// run can tell whether it is wrong.
Subject quietened(Subject subject, const Judgement& divergence);

// The real paths of the scripts that it loads in the interpreter, in order. Costs a run.
std::vector<std::string> loaded_files(Target& target, Subject subject, const Limits& limits);

// The lines of all that a run has sent to its servers.
std::vector<std::string_view> messages_in(const Outcome& outcome);

// As PHP source.
std::string php_literal(std::string_view text);

// For Subject::prelude: has this code run once all else has, at the end of each request.
std::string at_end_of_request(std::string_view code);

}  // namespace offtrace::harness
