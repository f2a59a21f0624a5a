// The predicate that keeps a reduction on the bug that it started with.
//
// A candidate must go wrong in the same mode and the same way, with the same crash signature.
// Its reference run must finish, with no warning that the best program so far does not have.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "harness/oracle/oracle.h"
#include "reducers/predicate.h"

namespace offtrace::reducers {

// A candidate that went wrong in another way than the original, confirmed but not reduced.
struct OtherBug {
  harness::Subject subject;
  harness::Judgement judgement;
};

class SameBug : public Predicate {
 public:
  // `limits` are those under which `subject` was judged. Jobs after the first clone `target`.
  SameBug(harness::Target& target, const harness::Subject& subject,
          const harness::Judgement& divergence, const harness::Limits& limits, unsigned jobs);

  // See ReduceOptions.
  void set_baseline(const harness::Target& baseline);
  void set_known_flips(harness::Edges known_flips) { known_flips_ = std::move(known_flips); }

  bool holds(const Reproducer& candidate, unsigned job) override;
  void settle(const Reproducer& candidate, unsigned job, bool held) override;
  bool confirm(const Reproducer& candidate) override;
  std::optional<std::string> reference_output(const harness::Subject& subject) override;
  const harness::TargetProfile& profile() const override { return jobs_[0].target->profile(); }
  bool needs_sound_programs() const override { return true; }

  // Of the last candidate that was confirmed, or else of the original.
  const harness::Judgement& judgement() const { return confirmed_; }
  // Hears of the first candidate with each other symptom, up to a few.
  std::function<void(const OtherBug&)> on_other_bug;

 private:
  struct Job {
    harness::Target* target;
    harness::Judgement last;
    std::shared_ptr<harness::Target> baseline;
  };

  bool is_sound(const harness::Outcome& reference) const;
  void tighten(const harness::Judgement& best);
  void keep_other_bug(const harness::Subject& subject, harness::Judgement suspicion);

  std::vector<std::unique_ptr<harness::Target>> clones_;
  std::vector<Job> jobs_;
  const harness::Limits original_limits_;
  const harness::Symptom symptom_;
  bool hasty_ = false;  // see OracleOptions
  // Or it is so slow that a candidate is judged by that alone, and is not waited for.
  bool times_out_ = false;
  std::string forbidden_;  // text that no candidate may have
  // Simpler modes in which the original is right, and a candidate must be too.
  std::vector<harness::Configuration> innocent_;
  harness::Edges known_flips_;

  harness::Limits limits_;
  std::set<std::string> warnings_;
  int exit_code_ = 0;
  bool is_noisy_ = false;

  harness::Judgement confirmed_;
  std::vector<harness::Symptom> symptoms_met_;
};

}  // namespace offtrace::reducers
