// Cuts a large bundle down, by what its statements lead to when they run.
//
// The passes go by the text, where a call is three tokens and no likelier to be tried than any
// other. But a call may be the only way into half of a library. So each statement is weighed here
// by the code that first ran while it did. The heaviest are deleted first, and then all that no
// longer runs.
#pragma once

#include <functional>

#include "reducers/application/trials.h"

namespace offtrace::reducers {

// It ends with a bundle that loads its files directly. `on_smaller` hears of each gain before that.
void cut_down(Trials& trials, Reproducer& bundle, const std::function<void()>& on_smaller);

}  // namespace offtrace::reducers
