// One hit on its way to a cause. Each step is taken when it is first asked for, and only once.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "triage/cures/specimen.h"
#include "triage/finding.h"
#include "triage/study.h"

namespace offtrace::triage {

struct ExaminationOptions {
  Origin origin;
  harness::Limits limits;
  harness::Edges mask;                        // see reducers::ReduceOptions
  const harness::Target* baseline = nullptr;  // the same
  Progress on_progress = [] {};
  // Gets each program that goes wrong in another way, as soon as it is met.
  std::function<void(const reducers::OtherBug&)> on_other_bug = [](const reducers::OtherBug&) {};
  // How far the campaign had come.
  std::uint64_t programs_before = 0;
  double seconds_before = 0;
};

class Examination {
 public:
  // `suspicion` need not have been confirmed.
  Examination(harness::Target& target, harness::Subject subject, harness::Judgement suspicion,
              ExaminationOptions options);

  harness::Target& target() const { return target_; }
  const Progress& on_progress() const { return options_.on_progress; }
  const harness::Judgement& judgement() const { return judgement_; }

  // The steps, in order. A specimen is null on a target without instrumentation.
  Specimen* as_found();
  bool confirm();
  // `is_far_enough` is asked once no more statements can go, and may end it there for now.
  void reduce(const std::function<bool(Specimen&)>& is_far_enough);
  Specimen* as_reduced();
  const Diagnosis& diagnose(Study& study);
  Witness witness(Study& study);
  const Exposure& exposure();
  // `versions` are the builds to try it on.
  const Finding& finish(Study& study, const std::vector<const harness::Target*>& versions);

 private:
  // A reducer's result has been judged by fresh processes, or not at all.
  std::optional<Specimen> specimen_of(const reducers::Reproducer& reproducer) const;

  harness::Target& target_;
  harness::Judgement judgement_;
  ExaminationOptions options_;
  Finding finding_;
  std::optional<Specimen> found_;
  std::optional<Specimen> rough_;
  std::optional<Specimen> reduced_;
  bool is_confirmed_ = false;
  bool is_reduced_ = false;
  bool is_diagnosed_ = false;
  bool is_exposure_judged_ = false;
  bool is_finished_ = false;
};

}  // namespace offtrace::triage
