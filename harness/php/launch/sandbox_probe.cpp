#include "harness/php/launch/sandbox_probe.h"

#include <fmt/core.h>

#include "harness/php/containment/sandbox.h"
#include "harness/php/control_folder.h"

namespace offtrace::harness::php {
namespace {

std::string try_sandbox(bool with_layer) {
  ControlFolder control(Containment::Supervised);
  Sandbox sandbox({.control = control.path(),
                   .layers = with_layer ? Layers{control.path() / "layers"} : Layers()});
  const support::ProcessResult result =
      support::run_process(sandbox.confine({.arguments = {"/bin/true"}}, enter_program()));
  const std::string cause = sandbox.end_run().breakdown;
  return cause.empty() && !result.succeeded() ? "a supervised process does not run" : cause;
}

}  // namespace

const std::string& why_no_sandbox() {
  static const std::string kCause = try_sandbox(/*with_layer=*/false);
  return kCause;
}

const std::string& why_no_layers() {
  static const std::string kCause = try_sandbox(/*with_layer=*/true);
  return kCause;
}

ContainmentReport describe(Containment containment) {
  if (containment == Containment::Off) return {"off", "programs reach your files and the network"};
  if (containment == Containment::Strict)
    return {"strict", fmt::format("a program that writes, connects or forks is inconclusive ({})",
                                  why_no_sandbox())};
  if (!why_no_layers().empty())
    return {"read-only",
            fmt::format("a program that writes or connects is inconclusive ({})", why_no_layers())};
  return {"layers", "writes go to a throw-away layer, and the network is closed"};
}

}  // namespace offtrace::harness::php
