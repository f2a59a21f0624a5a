// Finds a bug's cures, by blocking the compiler's edges one at a time.
#pragma once

#include <functional>
#include <span>

#include "triage/cures/cures.h"
#include "triage/cures/survey.h"

namespace offtrace::triage {

// Takes a few thousand runs. There are none for a program that is wrong only now and then.
// `on_progress` may throw.
Cures find_cures(harness::Target& target, const Specimen& specimen, const Survey& survey,
                 const std::function<void()>& on_progress);

// Those of another bug's cures that work on the specimen, or none if they weigh less than `least`.
harness::Edges cures_among(std::span<const WeighedCure> cures, double least,
                           harness::Target& target, const Specimen& specimen);

}  // namespace offtrace::triage
