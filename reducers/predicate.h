// The test that a candidate must pass to take the place of the best program so far.
#pragma once

#include <optional>
#include <string>

#include "harness/model/profile.h"
#include "reducers/reproducer.h"

namespace offtrace::reducers {

// A predicate may grow stricter as the reduction goes on, but never laxer: the search does not ask
// again about a candidate that has failed.
class Predicate {
 public:
  virtual ~Predicate() = default;

  // Calls with different jobs may overlap. They must leave what the jobs share to settle().
  virtual bool holds(const Reproducer& candidate, unsigned job) = 0;

  // Says that the job's last test counts: a search with a single job would have made it too.
  // If it held, its candidate is now the best.
  virtual void settle(const Reproducer& /*candidate*/, unsigned /*job*/, bool /*held*/) {}

  // A slower and surer holds(), for the result.
  virtual bool confirm(const Reproducer& /*candidate*/) { return true; }

  // What the program prints when nothing goes wrong, if this predicate can run programs.
  virtual std::optional<std::string> reference_output(const harness::Subject& /*subject*/) {
    return std::nullopt;
  }

  // Knows what the candidates' settings mean.
  virtual const harness::TargetProfile& profile() const {
    static const harness::TargetProfile kPlain;
    return kPlain;
  }

  // Whether a candidate with a new warning or an endless loop is sure to fail, so that it need not
  // be tried.
  virtual bool needs_sound_programs() const { return false; }
};

}  // namespace offtrace::reducers
