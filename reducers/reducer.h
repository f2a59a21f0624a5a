// Shrinks a divergent program to the one that a maintainer would have written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/oracle.h"
#include "reducers/predicate.h"
#include "reducers/reproducer.h"
#include "reducers/same_bug.h"
#include "support/clock.h"

namespace offtrace::reducers {

struct Progress {
  const Reproducer& best;
  bool improved = false;  // `best` has changed since the last report
  std::string_view pass;
  std::size_t tokens = 0;
  std::uint64_t tests = 0;
};

struct ReduceOptions {
  unsigned jobs = 1;  // the result does not depend on it
  // The most that a reference run may take. Candidates get far less, scaled to the best so far.
  harness::Limits limits;
  // When the time is up, the best so far is tidied and returned.
  std::optional<support::Seconds> time_limit;
  std::optional<std::uint64_t> most_tests;  // the same, and does not depend on the machine
  bool reduce_settings = true;
  // Its names and strings are private, and its work may be there only to make it hot.
  bool is_application = false;
  // Cures of known bugs. A candidate has to be wrong with these edges blocked as well, so that the
  // reduction cannot slip into one of those bugs.
  harness::Edges mask;
  // A build on which a candidate has to be right, for the same reason.
  const harness::Target* baseline = nullptr;
  // Called on the calling thread after every test.
  std::function<void(const Progress&)> on_progress;
  std::function<void(const OtherBug&)> on_other_bug;
  // Asked once, when no more statements can go. Yes ends the reduction there, unconfirmed.
  std::function<bool(const Reproducer&)> is_far_enough;
};

struct Reduction {
  Reproducer best;
  // Of `best`, confirmed, with both outputs. It has no runs if a script was the judge.
  harness::Judgement judgement;
  std::size_t tokens_before = 0;
  std::size_t tokens_after = 0;
  std::uint64_t tests = 0;
  support::Seconds elapsed{};
  bool ran_out_of_time = false;      // ReduceOptions::time_limit ended it
  bool is_rough = false;             // is_far_enough ended it
  std::vector<OtherBug> other_bugs;  // one for each kind, mode and signature
  std::vector<std::string> notes;    // for the user, such as that the program did not parse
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
