// What the compiler does for ordinary programs, against which a bug's edges stand out.
#pragma once

#include <mutex>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "triage/cures/specimen.h"

namespace offtrace::triage {

// Threads may share it, each with its own target.
class Survey {
 public:
  // The programs should be short, hot and unlike each other.
  Survey(harness::Target& target, std::span<const harness::Subject> programs);

  // Of the programs, those that take the edge under whichever JIT takes it more.
  double share_taking(harness::Edge edge) const;
  // Whether its branch runs with opcache off too, and so is no part of the compiler.
  bool is_interpreters(harness::Edge edge) const { return interpreters_.contains(edge); }

  // Whether programs that were right go wrong when the edge is blocked. The answer is kept.
  bool is_needed(harness::Target& target, harness::Edge edge) const;
  bool is_known_to_be_needed(harness::Edge edge) const;

 private:
  std::vector<Specimen> specimens_;
  std::unordered_map<harness::Edge, double> shares_;
  std::unordered_set<harness::Edge> interpreters_;

  mutable std::mutex mutex_;
  mutable std::unordered_map<harness::Edge, bool> needed_;
};

}  // namespace offtrace::triage
