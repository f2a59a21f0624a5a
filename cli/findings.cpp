#include "cli/findings.h"

#include <fmt/core.h>

#include "cli/console.h"
#include "support/text.h"

namespace offtrace::cli {

std::string finding_line(const triage::StoredFinding& finding, std::FILE* stream) {
  return fmt::format("{}  {}\n  {}\n", paint(Colour::Red, support::printable(finding.id), stream),
                     support::printable(finding.signature.summary),
                     support::printable(finding.repro().string()));
}

}  // namespace offtrace::cli
