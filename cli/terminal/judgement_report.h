// The oracle's judgement of one input, for people and for scripts.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

#include "harness/oracle/oracle.h"
#include "harness/phpt/inputs.h"

namespace offtrace::cli {

// "agree", "diverge (output, tracing)" or "inconclusive (limit exceeded)".
std::string short_verdict(const harness::Judgement& judgement);

// As `diff` has it for one file.
int exit_status_for(const harness::Judgement& judgement);

// One line, and for a divergence where the outputs part and how to see that again.
std::string report_text(const harness::Input& input, const harness::Target& target,
                        const harness::Judgement& judgement);

// Of a divergence: the lines that follow the first, without colour.
std::string evidence_text(const harness::Input& input, const harness::Target& target,
                          const harness::Judgement& judgement);

nlohmann::ordered_json report_json(const harness::Input& input, const harness::Target& target,
                                   const harness::Judgement& judgement);

}  // namespace offtrace::cli
