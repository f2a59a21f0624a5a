// One program with its right answer, to be run with edges of the compiler's code blocked.
#pragma once

#include <span>

#include "harness/target.h"
#include "reducers/reproducer.h"

namespace offtrace::triage {

// Does not change once it is made, so threads may share it, each with its own target.
class Specimen {
 public:
  // `target` must have instrumentation.
  Specimen(harness::Target& target, reducers::Reproducer reproducer);

  const reducers::Reproducer& reproducer() const { return reproducer_; }
  // In every one of a few runs. Of a program that is neither, a run with a patch says nothing.
  bool is_wrong() const { return is_wrong_; }
  bool is_right() const { return is_right_; }
  bool crashes() const { return usual_.end == harness::End::Crashed; }

  const harness::Edges& edges() const { return edges_; }
  bool takes(harness::Edge edge) const;

  enum class Effect : std::uint8_t { Right, Unchanged, Changed };
  Effect block(harness::Target& target, harness::Edge edge) const;

 private:
  reducers::Reproducer reproducer_;
  harness::Outcome reference_;
  harness::Outcome usual_;
  harness::Limits limits_;
  harness::Edges edges_;
  bool is_wrong_ = false;
  bool is_right_ = false;
};

// The edges that a run takes, in order.
harness::Edges edges_of(harness::Target& target, const reducers::Reproducer& reproducer);

}  // namespace offtrace::triage
