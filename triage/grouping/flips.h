// The branch flips of a program, and those that the programs of one cause share.
//
// A flip is a conditional branch in the compiler's machine code such that, while it is forced the
// other way, the wrong program is right and is still compiled. So it is a crude fix. Any step on
// the way to the mistake can be one, but the mistake lies on a way that right programs seldom take.
#pragma once

#include <string>
#include <vector>

namespace offtrace::triage {

struct Flip {
  std::string edge;      // see Instrumentation::name_of()
  double suspicion = 0;  // how surprising it is, in nats, for a right program to take it
  double share = 0;      // of ordinary programs that take it
  // That of the first edge of its condition. Each half of `a || b` is a way to the same mistake.
  std::string condition;
  bool compiles_less = false;  // so the program may be right only since the JIT gave up on a part

  // So a program that it makes right is not so by chance.
  bool is_rare() const;

  friend bool operator==(const Flip&, const Flip&) = default;
};

struct Flips {
  std::string code_id;       // see harness::Instrumentation; empty if they were never sought
  std::vector<Flip> found;   // the most suspect first
  bool are_put_off = false;  // on a slow build, until the finding is out
  // Edges that bear on the result and do not mend it. A mistake that is a line left out has no flip
  // of its own, but mostly some of these.
  std::vector<Flip> near_misses;

  // Those that are nearly as suspect as the first. The others are too broad to tell causes apart.
  std::vector<Flip> best() const;

  friend bool operator==(const Flips&, const Flips&) = default;
};

// Flips that are among the best of each of some programs, the most suspect first.
using Fingerprint = std::vector<Flip>;

// Few fingerprints, such that each program has one: a greedy set cover. A mistake with several ways
// into it needs one for each.
std::vector<Fingerprint> cover(std::vector<Fingerprint> programs);

// How far two lists are of the same conditions, from 0 to 1: the cosine of their suspicions.
double overlap(const std::vector<Flip>& one, const std::vector<Flip>& other);

}  // namespace offtrace::triage
