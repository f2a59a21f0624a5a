// One program with its right answer, to be run with edges of the compiler's code blocked.
#pragma once

#include <span>

#include "engine/diff/target.h"
#include "reducers/reproducer.h"

namespace offtrace::reducers {

// Does not change once it is made, so threads may share it, each with its own target.
class Specimen {
 public:
  // `target` must have a code_id().
  Specimen(diff::Target& target, Reproducer reproducer);

  const Reproducer& reproducer() const { return reproducer_; }
  // In every one of a few runs. Of a program that is neither, a run with a patch says nothing.
  bool is_wrong() const { return is_wrong_; }
  bool is_right() const { return is_right_; }
  bool crashes() const { return usual_.end == diff::End::Crashed; }

  const diff::Edges& edges() const { return edges_; }
  bool takes(diff::Edge edge) const;

  enum class Effect : std::uint8_t { Right, Unchanged, Changed };
  Effect block(diff::Target& target, diff::Edge edge) const;

 private:
  Reproducer reproducer_;
  diff::Outcome reference_;
  diff::Outcome usual_;
  diff::Limits limits_;
  diff::Edges edges_;
  bool is_wrong_ = false;
  bool is_right_ = false;
};

// The edges that a run takes, in order.
diff::Edges edges_of(diff::Target& target, const Reproducer& reproducer);

// Whether the program matches `reference` while all of `blocked` are. False if there are none.
bool is_cured_by(std::span<const diff::Edge> blocked, diff::Target& target,
                 const Reproducer& reproducer, const diff::Outcome& reference);

}  // namespace offtrace::reducers
