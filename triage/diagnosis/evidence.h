// Turns the results of bisection and experiments into a signature.
#pragma once

#include "harness/bisection.h"
#include "harness/oracle.h"
#include "triage/causes/signature.h"
#include "triage/diagnosis/neighbourhood.h"

namespace offtrace::triage {

Signature weigh_evidence(const harness::Bisection& bisection, const Neighbourhood& neighbourhood,
                         const harness::Judgement& divergence, const harness::TargetInfo& target);

// A signature with only what may_share_cause() asks.
Signature sort_of(const harness::Judgement& divergence);

}  // namespace offtrace::triage
