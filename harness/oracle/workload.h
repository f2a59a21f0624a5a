// Finds how little a wrong program has to be asked to do: in a soak, and in each stage of a
// reduction.
#pragma once

#include <functional>

#include "harness/model/subject.h"

namespace offtrace::harness {

// Whether a smaller subject still goes wrong. If so, the caller keeps it.
using TakeIfWrong = std::function<bool(Subject)>;

// Each returns whether any was taken.

// Requests and events, by halves. One always stays, and a run of `shortest_run` is not halved.
bool drop_requests(Subject subject, const TakeIfWrong& take, std::size_t shortest_run = 1);
// The workers, and the times that the requests are made.
bool drop_repeats(Subject subject, const TakeIfWrong& take);

}  // namespace offtrace::harness
