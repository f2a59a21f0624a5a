#include "cli/findings.h"

#include <fmt/core.h>

#include "cli/console.h"
#include "engine/runtime/faults.h"
#include "support/text.h"

namespace offtrace::cli {

std::vector<std::string> engine_arguments(const diff::TargetOptions& options) {
  std::vector<std::string> arguments;
  for (const runtime::FaultInfo& fault : runtime::kFaults) {
    if (options.faults.has(fault.fault))
      arguments.insert(arguments.end(), {"--fault", std::string(fault.name)});
  }
  if (!options.checkers) arguments.insert(arguments.end(), {"--checkers", "off"});
  return arguments;
}

std::string finding_line(const fuzz::StoredFinding& finding, std::FILE* stream) {
  return fmt::format("{}  {}\n  {}\n", paint(Colour::Red, support::printable(finding.id), stream),
                     support::printable(finding.signature.summary),
                     support::printable(finding.repro().string()));
}

}  // namespace offtrace::cli
