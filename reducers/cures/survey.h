// What the compiler does for ordinary programs, against which a bug's edges stand out.
#pragma once

#include <mutex>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "reducers/cures/specimen.h"

namespace offtrace::reducers {

// Threads may share it, each with its own target.
class Survey {
 public:
  // The programs should be short, hot and unlike each other.
  Survey(diff::Target& target, std::span<const diff::Program> programs);

  // Of the programs, those that take the edge under whichever JIT takes it more.
  double share_taking(diff::Edge edge) const;
  // Whether its branch runs with opcache off too, and so is no part of the compiler.
  bool is_interpreters(diff::Edge edge) const { return interpreters_.contains(edge); }

  // Whether programs that were right go wrong when the edge is blocked. The answer is kept.
  bool is_needed(diff::Target& target, diff::Edge edge) const;
  bool is_known_to_be_needed(diff::Edge edge) const;

 private:
  std::vector<Specimen> specimens_;
  std::unordered_map<diff::Edge, double> shares_;
  std::unordered_set<diff::Edge> interpreters_;

  mutable std::mutex mutex_;
  mutable std::unordered_map<diff::Edge, bool> needed_;
};

}  // namespace offtrace::reducers
