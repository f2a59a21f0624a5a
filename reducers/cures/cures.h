// The cures of a bug, and how far two bugs have the same ones.
//
// A cure is an edge in the compiler's machine code such that, while it is blocked, the wrong
// program is right and ordinary programs stay so. It switches off one of the steps that lead to the
// mistake. Programs with one cause share those steps, however unlike they look.
#pragma once

#include <map>
#include <set>
#include <string>

#include "engine/diff/edge.h"

namespace offtrace::reducers {

struct Cures {
  std::string code_id;  // see diff::Target
  bool of_crash = false;
  // With each, the share of ordinary programs that take it.
  std::map<diff::Edge, double> shares;
  // Those that later hits have shown to belong to the cause, and not just to this program.
  std::set<diff::Edge> keys;

  bool can_compare_with(const Cures& other) const {
    return code_id == other.code_id && !shares.empty() && !other.shares.empty();
  }
  friend bool operator==(const Cures&, const Cures&) = default;
};

// Says how much a cure tells of a cause: more if few programs take it and it cures few bugs.
class CureScale {
 public:
  // Each bug that is known, once.
  void add(const Cures& bug);

  // `bugs` is how many of the known bugs that have the cure not to hold against it.
  double weight(diff::Edge edge, double share, int bugs) const;
  // From 0 to 1. `known` is one of the bugs that were added.
  double likeness(const Cures& known, const Cures& other) const;
  // The most telling first.
  diff::Edges ranked(const Cures& known) const;

 private:
  std::map<diff::Edge, int> bugs_cured_;
};

}  // namespace offtrace::reducers
