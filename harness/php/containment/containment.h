// The degrees of containment, and the helper programs that offtrace ships for them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace offtrace::harness::php {

enum class Containment : std::uint8_t {
  Off,         // in a Sandbox that only watches, where there can be one
  Supervised,  // in a Sandbox
  Strict,      // the kernel ends a run at the first call that would change anything
};

// A file made from preload/, in the build tree or the install.
std::optional<std::filesystem::path> find_preload_library(
    std::string_view emulated = {});  // a processor
// Throws support::Error if it is missing.
const std::filesystem::path& enter_program();

}  // namespace offtrace::harness::php
