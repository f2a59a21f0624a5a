// Answers the shells' completion scripts, from the same tables that --help is made of.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace offtrace::cli {

// The scripts run `offtrace __complete WORD...`.
inline constexpr std::string_view kCompleteCommand = "__complete";

// What the last of the words after "offtrace" could become. Nothing, where it names a file.
std::vector<std::string> completions(std::vector<std::string> words);

}  // namespace offtrace::cli
