// The running totals of a campaign, as stats.json keeps them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/model/family.h"
#include "triage/reports/page.h"

namespace offtrace::fuzz {

// Member, which is also the name in JSON.
#define OFFTRACE_COUNTS(X)                                                                    \
  X(programs)            /* compared with the reference */                                    \
  X(swept)               /* of those, the small functions that shared runs */                 \
  X(probed)              /* and those whose inferred types and ranges were checked */         \
  X(mutants)             /* programs that came from the corpus or from a seed */              \
  X(valid)               /* the reference ran to its end with status 0 */                     \
  X(inconclusive)        /* the oracle could not judge */                                     \
  X(traced)              /* ran under the tracing JIT */                                      \
  X(compiled)            /* of those, ran compiled code */                                    \
  X(side_traced)         /* of those, compiled a side trace */                                \
  X(hits)                /* diverged, and were not refuted since */                           \
  X(refuted)             /* diverged at first, but the oracle did not confirm it */           \
  X(inherited)           /* hits that the baseline does not get right either */               \
  X(explained)           /* hits that were recognised by a fingerprint */                     \
  X(reduced)             /* hits that were reduced and diagnosed */                           \
  X(repeats)             /* of those two, the ones that matched a finding of this campaign */ \
  X(known)               /* and the ones that matched something given with --known */         \
  X(triage_milliseconds) /* that all jobs together have spent on hits */

struct Counts {
#define ROW(member) std::uint64_t member = 0;
  OFFTRACE_COUNTS(ROW)
#undef ROW
  double seconds = 0;
};

Counts operator+(Counts one, const Counts& other);
Counts operator-(Counts later, const Counts& earlier);

struct Shard {
  unsigned index = 0;  // from 0
  unsigned count = 1;

  friend bool operator==(Shard, Shard) = default;
};

// How far a campaign has come with one seed and shard. It resumes from there.
struct Stream {
  std::uint64_t seed = 0;
  Shard shard;
  std::uint64_t next = 0;
  Counts counts;  // its share of the totals, so that merging a campaign twice counts it once

  bool is(const Stream& other) const { return seed == other.seed && shard == other.shard; }
};

using triage::Sample;

struct Stats {
  std::string target;  // as TargetInfo names it; empty in a new campaign
  harness::Family family;
  Counts counts;
  std::vector<Stream> streams;  // the one in use is the last
  std::vector<Sample> history;

  // Throws support::Error if the campaign in `folder` has run on the other sort of target.
  void set_target(const std::string& name, const harness::Family& sort, const std::string& folder);
  // Keeps a few hundred samples, evenly spread, and always the latest.
  void record(const Sample& sample);
};

}  // namespace offtrace::fuzz
