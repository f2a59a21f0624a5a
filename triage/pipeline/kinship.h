// Whether a known bug can be the cause of a new witness, at the price of a run or two.
//
// To give the known program a signature of its own takes seconds. But programs with one cause take
// the same flips, so one that takes none of the witness's is ruled out by watching just those.
#pragma once

#include "harness/model/target.h"
#include "triage/grouping/record.h"

namespace offtrace::triage {

struct Kinship {
  // How many of the witness's flips make it right, or 1 for the same symptom if there are none. At
  // 0 it is another bug.
  std::size_t signs = 0;
  // By the test that recognises a repeat: each flip makes it right, and one is rare. If not, only a
  // signature of its own can tell.
  bool is_sure = false;

  friend bool operator==(const Kinship&, const Kinship&) = default;
};

// `sample` has been diagnosed on `target`.
Kinship kinship_of(harness::Target& target, const reducers::Reproducer& known,
                   const Witness& sample);

}  // namespace offtrace::triage
