// Turns the command line into the subcommand that it asks for, or completes it for a shell.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options/command.h"

namespace offtrace::cli {

// Returns the command with its options filled in, or null after printing help or the version.
// Throws support::Error for bad usage.
std::unique_ptr<Command> parse_command_line(int argc, char** argv);

// The scripts run `offtrace __complete WORD...`.
inline constexpr std::string_view kCompleteCommand = "__complete";

// What the last of the words after "offtrace" could become. Nothing, where it names a file.
std::vector<std::string> completions(std::vector<std::string> words);

}  // namespace offtrace::cli
