// What a caller can ask of a reduction, and what it hears meanwhile.
#pragma once

#include <fmt/core.h>

#include "reducers/same_bug.h"

namespace offtrace::reducers {

struct Progress {
  const Reproducer& best;
  bool improved = false;  // `best` has changed since the last report
  std::string_view pass;
  std::size_t tokens = 0;
  std::uint64_t tests = 0;

  std::string text() const {
    return fmt::format("{} tokens after {} tests: {}", tokens, tests, pass);
  }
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
  // Branch flips that switch known bugs off. A candidate has to be wrong with these as well, so
  // that the reduction cannot slip into one of those bugs.
  harness::Edges known_flips;
  // A build on which a candidate has to be right, for the same reason.
  const harness::Target* baseline = nullptr;
  // Called on the calling thread after every test.
  std::function<void(const Progress&)> on_progress = [](const Progress&) {};
  std::function<void(const OtherBug&)> on_other_bug;
  // Asked once, when no more statements can go. Yes ends the reduction there, unconfirmed.
  std::function<bool(const Reproducer&)> is_far_enough;
};

}  // namespace offtrace::reducers
