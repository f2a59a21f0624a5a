// Cures of the bugs that keep being hit. With all of them blocked, PHP behaves much as if those
// bugs were fixed, so one run tells a hit that they explain from one that is worth reducing.
#pragma once

#include <set>

#include "reducers/cures/specimen.h"

namespace offtrace::fuzz {

class Mask {
 public:
  // `shared` cure both a bug and a repeat of it that got past the mask, the most telling first.
  void learn(const diff::Edges& shared);
  // For good: the edge has turned out to be one that right programs need.
  void ban(diff::Edge edge);

  const diff::Edges& edges() const { return edges_; }

 private:
  diff::Edges edges_;
  std::set<diff::Edge> met_;
};

// If the mask makes a right program wrong, the edge of it that does.
std::optional<diff::Edge> find_harmful_edge(const diff::Edges& mask, diff::Target& target,
                                            const reducers::Reproducer& right,
                                            const diff::Outcome& reference);

}  // namespace offtrace::fuzz
