// Turns the results of bisection and experiments into a signature.
#pragma once

#include "harness/model/bisection.h"
#include "harness/oracle/oracle.h"
#include "triage/experiments/neighbourhood.h"
#include "triage/grouping/signature.h"

namespace offtrace::triage {

Signature weigh_evidence(const harness::Bisection& bisection, const Neighbourhood& neighbourhood,
                         const harness::Judgement& divergence, const harness::TargetInfo& target);

// A signature with only what may_share_cause() asks.
Signature category_of(const harness::Judgement& divergence);

}  // namespace offtrace::triage
