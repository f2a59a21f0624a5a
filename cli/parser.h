// Turns the command line into the subcommand that it asks for.
#pragma once

#include <memory>

#include "cli/options/command.h"

namespace offtrace::cli {

// Returns the command with its options filled in, or null after printing help or the version.
// Throws support::Error for bad usage.
std::unique_ptr<Command> parse_command_line(int argc, char** argv);

}  // namespace offtrace::cli
