#include "harness/php/containment/containment.h"

#include <fmt/core.h>

#include "support/error.h"

namespace offtrace::harness::php {
namespace {

std::optional<std::filesystem::path> find_companion(const std::string& name) {
  std::error_code ignored;
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const std::filesystem::path& place : {folder, folder / OFFTRACE_BIN_TO_LIBRARY}) {
    if (exists(place / name, ignored)) return (place / name).lexically_normal();
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::filesystem::path> find_preload_library(std::string_view emulated) {
  return find_companion(emulated.empty()
                            ? OFFTRACE_PRELOAD_LIBRARY
                            : fmt::format("{}.{}", OFFTRACE_PRELOAD_LIBRARY, emulated));
}

const std::filesystem::path& enter_program() {
  static const std::optional<std::filesystem::path> kFound = find_companion(OFFTRACE_ENTER_PROGRAM);
  if (!kFound)
    throw support::Error(OFFTRACE_ENTER_PROGRAM
                         " is not installed beside offtrace, so php cannot be contained");
  return *kFound;
}

}  // namespace offtrace::harness::php
