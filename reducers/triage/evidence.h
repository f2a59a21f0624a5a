// Turns the results of bisection and experiments into a signature.
#pragma once

#include "reducers/triage/bisection.h"
#include "reducers/triage/neighbourhood.h"
#include "reducers/triage/signature.h"

namespace offtrace::reducers {

Signature weigh_evidence(const Bisection& bisection, const Neighbourhood& neighbourhood,
                         const diff::Judgement& divergence, bool is_php);

}  // namespace offtrace::reducers
