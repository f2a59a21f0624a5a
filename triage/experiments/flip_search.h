// Finds a program's branch flips, by predicate switching.
//
// One run with breakpoints lists the edges that the compiler takes for the program. Those that the
// interpreter or many ordinary programs take are dropped. Each of the rest is then blocked for one
// run, the last to be taken first. If the program comes out right, and ordinary programs can do
// without that edge too, it is a flip. Without that second test, any branch that switches the
// compiler off would count.
#pragma once

#include <functional>

#include "triage/experiments/branch_profile.h"
#include "triage/experiments/flip_tester.h"
#include "triage/grouping/flips.h"

namespace offtrace::triage {

// Takes a thousand runs or two. There are none for a program that is wrong only now and then.
// `on_progress` may throw.
Flips find_flips(harness::Target& target, FlipTester& tester, const BranchProfile& profile,
                 const std::function<void()>& on_progress);

}  // namespace offtrace::triage
