// Runs the built binary, as a user would.
#pragma once

#include <string>
#include <vector>

#include "support/files.h"
#include "support/process.h"

namespace offtrace::tests {

// Runs `offtrace arguments...` in `folder`.
inline support::ProcessResult run_offtrace(const support::ScratchFolder& folder,
                                           std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), OFFTRACE_BINARY);
  return support::run_process({.arguments = std::move(arguments), .folder = folder.path()},
                              {.timeout = support::Seconds(300)});
}

// Runs a line of shell in `folder`, with the binary's path in $OFFTRACE.
inline support::ProcessResult run_shell(const support::ScratchFolder& folder,
                                        const std::string& line) {
  return support::run_process({.arguments = {"bash", "-c", line},
                               .folder = folder.path(),
                               .environment = {{"OFFTRACE", OFFTRACE_BINARY}}},
                              {.timeout = support::Seconds(300)});
}

}  // namespace offtrace::tests
