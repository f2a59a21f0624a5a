// What `blame`, `reduce` and `triage` do with an application.
#pragma once

#include "reducers/files/job.h"
#include "triage/application/application.h"
#include "triage/pipeline/batch.h"

namespace offtrace::triage {

// Which code of an application is miscompiled, and how to get round that.
struct BlameReport {
  struct KnownCause {
    std::string path;
    std::string wrong_on;  // the versions that its test is marked for, if it has a mark
  };

  std::vector<harness::Culprit> culprits;
  std::vector<harness::Workaround> workarounds;
  std::optional<KnownCause> known;
  std::vector<std::string> right_on;  // of the other targets
  std::vector<std::string> wrong_on;
  bool needs_phar = false;  // and so there are no culprits
};

// The application is on the first of `targets`, and has diverged. The files of workarounds go to
// `folder`. If `known_bugs` names any, it is reduced to see whether it has one of those.
BlameReport blame(Application& application, const harness::Targets& targets,
                  const std::filesystem::path& folder, const PipelineOptions& known_bugs);

// Leaves a checkpoint if it is cut short, from which the same job goes on.
reducers::JobResult reduce_application(reducers::Job& job, harness::Target& target);

// Reduces it, and gives only the result to the batch, so nothing of the user's gets into the
// finding. Calls `on_filed` once it has that, and then returns the one of `known_bugs` that it has,
// if any.
std::optional<BlameReport::KnownCause> triage_application(Application& application, Batch& batch,
                                                          Fate& fate,
                                                          const PipelineOptions& known_bugs,
                                                          const std::function<void()>& on_filed);

}  // namespace offtrace::triage
