// Finds a program's cures, by blocking the compiler's rare edges one at a time.
#pragma once

#include <functional>

#include "triage/cures/cures.h"
#include "triage/cures/specimen.h"
#include "triage/cures/survey.h"

namespace offtrace::triage {

// Takes a thousand runs or two. There are none for a program that is wrong only now and then.
// `on_progress` may throw.
Cures find_cures(harness::Target& target, Specimen& specimen, const Survey& survey,
                 const std::function<void()>& on_progress);

}  // namespace offtrace::triage
