// Shrinks a divergent program to the one that a maintainer would have written.
#pragma once

#include "reducers/options.h"

namespace offtrace::reducers {

struct Reduction {
  Reproducer best;
  // Of `best`, confirmed, with both outputs. It has no runs if a script was the judge.
  harness::Judgement judgement;
  std::size_t tokens_before = 0;
  std::size_t tokens_after = 0;
  std::uint64_t tests = 0;
  support::Seconds elapsed{};
  bool ran_out_of_time = false;    // ReduceOptions::time_limit ended it
  bool is_rough = false;           // is_far_enough ended it
  std::vector<std::string> notes;  // for the user, such as that the program did not parse
};

// `divergence` is the oracle's confirmed judgement of `subject`. Further jobs use clones of
// `target`. Throws syntax::LimitError for a program past the parser's limits, and
// support::Interrupted.
Reduction reduce(harness::Target& target, const harness::Subject& subject,
                 const harness::Judgement& divergence, const ReduceOptions& options = {});

// The same for any other test, such as a script's. `predicate` must hold for `start`, and must
// serve `options.jobs` jobs.
Reduction reduce(Predicate& predicate, const Reproducer& start, const ReduceOptions& options = {});

}  // namespace offtrace::reducers
