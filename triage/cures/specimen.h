// One program with its right answer, to be run with edges of the compiler's code blocked.
#pragma once

#include <map>
#include <optional>

#include "harness/oracle.h"
#include "reducers/reproducer.h"

namespace offtrace::triage {

// Remembers each answer, so it serves one thread.
class Specimen {
 public:
  // `target` must have instrumentation.
  Specimen(harness::Target& target, const harness::Subject& subject,
           const harness::Judgement& divergence);

  const reducers::Reproducer& reproducer() const { return reproducer_; }

  // In every one of a few runs. A program that is wrong now and then seems cured by any edge.
  bool is_always_wrong();
  bool hangs() const { return usual_end_ == harness::End::TimeLimit; }

  enum class Effect : std::uint8_t { Right, StillWrong, EndsOtherwise };
  Effect block(harness::Edge edge);
  // Whether each of these cures it alone.
  bool is_cured_by_each(const harness::Edges& edges);

 private:
  harness::Target& target_;
  reducers::Reproducer reproducer_;
  harness::Outcome reference_;
  harness::End usual_end_;
  harness::Limits limits_;
  std::optional<bool> is_always_wrong_;
  std::map<harness::Edge, Effect> effects_;
};

}  // namespace offtrace::triage
