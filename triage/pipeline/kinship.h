// Whether a known bug can be the cause of a new witness, at the price of a run or two.
//
// To give the known program a signature of its own takes seconds. But programs with one cause take
// the same flips, so one that takes none of the witness's is ruled out by watching just those.
#pragma once

#include "harness/model/target.h"
#include "triage/grouping/record.h"

namespace offtrace::triage {

enum class Kinship : std::uint8_t {
  None,
  Possible,  // only its own signature can tell
  Sure,      // by the test that recognises a repeat: each flip makes it right, and one is rare
};

// `sample` has been diagnosed on `target`.
Kinship kinship_of(harness::Target& target, const reducers::Reproducer& known,
                   const Witness& sample);

}  // namespace offtrace::triage
