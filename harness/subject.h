// What is run: a script, and all that it is given.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/mode.h"

namespace offtrace::harness {

using Environment = std::map<std::string, std::string>;

// A generated program has only a script, and pays nothing for the rest.
struct Subject {
  std::string script;  // the text of the entry script
  Ini ini;
  std::map<std::string, std::string> files;  // beside the script: each name with its text
  std::vector<std::string> arguments;
  std::string input;
  Environment environment;  // added to offtrace's own
  unsigned requests = 1;    // on one opcache and JIT

  // The user's file that holds exactly this script, if there is one. Without containment real PHP
  // runs it there, so that it finds the files that it includes.
  std::filesystem::path origin;

  // The way to edit a subject, since it keeps all the rest.
  Subject with_script(std::string text) const;

  // Whether it has nothing but a script and settings.
  bool is_lone_script() const;

  // Of all that can change a run. Stored files are named by it.
  std::uint64_t hash(std::uint64_t seed = 0) const;
};

// What every script is called in its own warnings, wherever it really is.
inline constexpr std::string_view kProgramName = "program.php";

}  // namespace offtrace::harness
