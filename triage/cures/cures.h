// The cures of a program, and what they say of its cause.
//
// A cure is an edge in the compiler's machine code such that, while it is blocked, the wrong
// program is right and ordinary programs stay so. Any step on the way to the mistake can be one,
// but once the mistake is made, next to nothing unmakes it. So the last cures that the compiler
// takes are the mistake itself, and programs with one cause share those, however unlike they look.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/instrumentation.h"

namespace offtrace::triage {

struct Cure {
  harness::Edge edge = 0;
  double share = 0;  // of ordinary programs that take it

  friend bool operator==(const Cure&, const Cure&) = default;
};

struct Cures {
  std::string code_id;      // see harness::Instrumentation; empty if they were never sought
  std::vector<Cure> found;  // the last to be taken first
  harness::Edges in_vain;   // the other rare edges that the program takes, sorted

  bool has(harness::Edge edge) const;
  bool can_compare_with(const Cures& other) const {
    return code_id == other.code_id && !found.empty() && !other.found.empty();
  }

  friend bool operator==(const Cures&, const Cures&) = default;
};

struct WeighedCure : Cure {
  double weight = 0;
};

// The late and rare ones, the heaviest first. The weights add up to 1.
std::vector<WeighedCure> weigh(const Cures& cures);

// From 0 to 1: how much of each one's weight cures the other.
double likeness(const Cures& one, const Cures& other);

// What the programs of one cause have in common, which stands for its fix.
struct Fix {
  harness::Edges edges;  // each cures as many of them as any edge does; the heaviest first
  // Enough programs agree on enough of their weight that it can hardly be incidental to them.
  bool is_proven = false;

  bool cures(const Cures& program) const;  // each of its edges does
};

// One for all of them, and then one for each group that has its heaviest cure in common, since a
// mistake can have twins: that for `&` has other edges than that for `|`.
std::vector<Fix> find_fixes(std::vector<const Cures*> programs);

}  // namespace offtrace::triage
