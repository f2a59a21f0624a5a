// Turns the results of bisection and experiments into a signature.
#pragma once

#include <optional>

#include "harness/model/bisection.h"
#include "harness/oracle/oracle.h"
#include "triage/experiments/neighbourhood.h"
#include "triage/grouping/signature.h"

namespace offtrace::triage {

Signature weigh_evidence(const harness::Bisection& bisection, const Neighbourhood& neighbourhood,
                         const harness::Judgement& divergence, const harness::TargetInfo& target);

bool has_only_wrong_lines(const harness::Judgement& divergence);
// Or nothing.
std::string stray_warning_in(const harness::Judgement& divergence);

// Of a crash whose report names its place: an assertion, or a checker's frames.
std::optional<Signature> signature_of_report(const harness::Judgement& divergence);

}  // namespace offtrace::triage
