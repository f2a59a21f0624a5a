// The cures of a bug, and how far two bugs have the same ones.
//
// A cure is an edge in the compiler's machine code such that, while it is blocked, the wrong
// program is right and ordinary programs stay so. It switches off one of the steps that lead to the
// mistake. Programs with one cause share those steps, however unlike they look.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/instrumentation.h"

namespace offtrace::triage {

struct Cures {
  std::string code_id;  // see harness::Instrumentation
  bool of_crash = false;
  // With each, the share of ordinary programs that take it.
  std::map<harness::Edge, double> shares;
  // Many belong to the program and not to the cause: they switch off a closure or a `foreach` that
  // it happens to use. This counts, for each, the other programs of the cause that it left wrong.
  std::map<harness::Edge, int> misses;

  bool can_compare_with(const Cures& other) const {
    return code_id == other.code_id && !shares.empty() && !other.shares.empty();
  }
  void learn_from(const Cures& repeat);

  friend bool operator==(const Cures&, const Cures&) = default;
};

struct WeighedCure {
  harness::Edge edge;
  double weight;
};

// Says how much a cure tells of a cause: more if it cures few other bugs, if few programs take it,
// and if it has worked on the cause's repeats.
class CureScale {
 public:
  // Each bug that is known, once.
  void add(const Cures& bug);

  // The heaviest first. The weights add up to 1.
  std::vector<WeighedCure> weigh(const Cures& cures) const;
  // From 0 to 1. `known` is one of the bugs that were added.
  double likeness(const Cures& known, const Cures& other) const;

 private:
  // `own` is how many of the known bugs that have the cure not to hold against it.
  double weight(harness::Edge edge, double share, int own) const;

  std::map<harness::Edge, int> bugs_cured_;
};

}  // namespace offtrace::triage
