#include "harness/php/containment/means.h"

#include <fmt/core.h>

#include "harness/php/containment/cell.h"
#include "harness/php/control_folder.h"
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

std::string try_cell(bool with_layer) {
  ControlFolder control(Containment::Supervised);
  Cell cell({.control = control.path(),
             .layers = with_layer ? Layers{control.path() / "layers"} : Layers()});
  const support::ProcessResult result =
      support::run_process(cell.confine({.arguments = {"/bin/true"}}, enter_program()));
  const std::string cause = cell.end_run().breakdown;
  return cause.empty() && !result.succeeded() ? "a supervised process does not run" : cause;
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

const std::string& why_no_cell() {
  static const std::string kCause = try_cell(/*with_layer=*/false);
  return kCause;
}

const std::string& why_no_layers() {
  static const std::string kCause = try_cell(/*with_layer=*/true);
  return kCause;
}

ContainmentReport describe(Containment containment) {
  if (containment == Containment::Off) return {"off", "programs reach your files and the network"};
  if (containment == Containment::Strict)
    return {"strict", fmt::format("a program that writes, connects or forks is inconclusive ({})",
                                  why_no_cell())};
  if (!why_no_layers().empty())
    return {"read-only",
            fmt::format("a program that writes or connects is inconclusive ({})", why_no_layers())};
  return {"layers", "writes go to a throw-away layer, and the network is closed"};
}

}  // namespace offtrace::harness::php
