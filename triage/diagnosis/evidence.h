// Turns the results of bisection and experiments into a signature.
#pragma once

#include "harness/bisection.h"
#include "harness/oracle.h"
#include "triage/causes/signature.h"
#include "triage/diagnosis/neighbourhood.h"

namespace offtrace::triage {

Signature weigh_evidence(const harness::Bisection& bisection, const Neighbourhood& neighbourhood,
                         const harness::Judgement& divergence, const harness::TargetInfo& target);

}  // namespace offtrace::triage
