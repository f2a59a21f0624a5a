// Puts an application through a server's life, in minutes.
//
// Each episode is a run like any other. It has the user's requests many times over, each time from
// a new visitor, with deploys and resets between them. Its JIT is the user's own, aged: see
// TargetProfile::aged(). So a failure is only a longer request list and a few settings. It is
// confirmed as usual, and shrunk, and then `blame` and `reduce` go on from it.
#pragma once

#include <string>
#include <vector>

#include "harness/oracle/oracle.h"

namespace offtrace::harness {

struct SoakReport {
  support::Seconds elapsed{};
  // Of the runs with a JIT that were compared.
  std::size_t runs = 0;
  std::size_t requests = 0;
  std::size_t deploys = 0;
  std::size_t resets = 0;
  std::size_t undecided = 0;  // other runs
  bool has_failed = false;
  std::vector<Capacity> capacities;  // of the user's own JIT, or else of the first that was judged
};

// `judgement` is that of `subject`, and agrees. On a failure both become those of the shortest
// episode that has it. Episodes are seeded, but a slow site gets shorter ones.
SoakReport soak(Target& target, const Limits& limits, Subject& subject, Judgement& judgement,
                support::Seconds time, const OnStatus& on_status);

}  // namespace offtrace::harness
