// What this machine has to contain a program with.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace offtrace::harness::php {

enum class Containment : std::uint8_t {
  Off,         // in a Cell that only watches, where there can be one
  Supervised,  // in a Cell
  Strict,      // the kernel ends a run at the first call that would change anything
};

// A file made from standalone/, in the build tree or the install.
std::optional<std::filesystem::path> find_preload_library(
    std::string_view emulated = {});  // a processor
// Throws support::Error if it is missing.
const std::filesystem::path& enter_program();

// Each finds out by trying, once, and is empty if it worked.
const std::string& why_no_cell();
const std::string& why_no_layers();

// For `doctor`: a name, and what it means for a program.
struct ContainmentReport {
  std::string name;
  std::string meaning;
};
ContainmentReport describe(Containment containment);

}  // namespace offtrace::harness::php
