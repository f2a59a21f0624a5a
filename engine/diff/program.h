// A program to run.
#pragma once

#include <filesystem>
#include <string>

#include "engine/diff/mode.h"

namespace offtrace::diff {

struct Program {
  std::string source;
  Ini ini;  // a .phpt's --INI-- section
  // The user's file that holds exactly this source, if there is one. Without containment real PHP
  // runs it there, so that it finds the files that it includes.
  std::filesystem::path origin;
};

// What every program is called in its own warnings, wherever it really is.
inline constexpr std::string_view kProgramName = "program.php";

}  // namespace offtrace::diff
