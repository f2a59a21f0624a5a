// The programs that a command is given: .php and .phpt files, folders of them, or `-`.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/model/subject.h"
#include "harness/oracle/mode_choice.h"
#include "harness/oracle/soak.h"
#include "harness/phpt/marks.h"
#include "harness/phpt/phpt.h"

namespace offtrace::harness {

struct Input {
  std::string name;  // the path as given
  Subject subject;
  std::optional<Phpt> test;          // if it came as a .phpt
  std::optional<std::string> piped;  // its whole text, if no file holds it
  std::uint32_t lines_before_program = 0;
  std::string miss;  // of a test whose every run misses its expectation: how
  ModeChoice modes;
  std::optional<support::Seconds> time_to_soak;
  std::optional<SoakReport> soak;  // once it has been soaked

  // For a line of the program, where an editor has it.
  std::uint32_t line_in_file(std::uint32_t line) const { return lines_before_program + line; }
  // "name:line", or the name alone for line 0.
  std::string location(std::uint32_t line) const;
};

// Replaces each folder with the .php and .phpt files under it, sorted. Other paths stay as they
// are, for read_input() to judge. Throws support::Error for a folder that holds none.
std::vector<std::string> list_inputs(std::span<const std::string> paths);

// Throws support::Error, with the path in the message.
Input read_input(const std::string& path);

// From the test itself, and from the folders above it. Throws support::Error.
Marks marks_of(const Input& input);

// "<path>: <message>", unless the message already names the path.
std::string naming(const std::string& path, const std::string& message);

}  // namespace offtrace::harness
