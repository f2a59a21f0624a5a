// Gives programs their signatures on one build, and caches those of stored witnesses.
#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "triage/experiments/branch_profile.h"
#include "triage/experiments/waiting_witness.h"
#include "triage/explain/diagnosis.h"
#include "triage/grouping/record.h"
#include "triage/pipeline/step.h"

namespace offtrace::triage {

// Threads may share it, each with its own clone of the target.
class Diagnoser {
 public:
  Diagnoser(const harness::TargetProfile& target, OrdinaryProgram ordinary_program,
            const std::filesystem::path& cache, unsigned jobs, bool is_for_one_hit);

  const std::string& setup() const { return setup_; }

  // Of a reduced program. There are none without instrumentation, and none yet on a slow build.
  Flips flips_of(harness::Target& target, const reducers::Reproducer& reproducer,
                 const harness::Judgement& divergence, const Progress& on_progress);
  // On any build with instrumentation.
  Flips seek_flips(harness::Target& target, const reducers::Reproducer& reproducer,
                   const harness::Judgement& divergence, const Progress& on_progress);

  // What a witness from elsewhere is on this build. If that takes more than a few runs, and `wait`
  // is given, it is left absent and waits there instead.
  Witness rediagnose(harness::Target& target, Witness witness, const Progress& on_progress,
                     std::optional<WaitingWitness>* wait = nullptr);

 private:
  const BranchProfile& profile(harness::Target& target, const Progress& on_progress);
  std::string cache_name(harness::Target& target, const Witness& witness) const;
  bool recall(const std::string& name, Witness& witness, std::optional<WaitingWitness>* wait) const;
  WaitingWitness make_waiting(harness::Target& target, const harness::Subject& subject,
                              const harness::Judgement& divergence, const Progress& on_progress);

  std::string setup_;
  OrdinaryProgram ordinary_program_;
  std::uint64_t ordinary_hash_;
  BuildCache cache_;
  unsigned jobs_;
  bool is_for_one_hit_;  // see PipelineOptions
  std::mutex mutex_;
  std::optional<BranchProfile> profile_;
};

// On a slow build a finding is filed first, with these in the place of its flips.
bool puts_off_flips(harness::Target& target);
Flips flips_to_come(harness::Target& target);

// Whether the build before, which is `previous`, is shown to get it right.
bool is_new_since(harness::Target& previous, const reducers::Reproducer& reproducer);

// How `target` runs a program that went wrong somewhere: in the nearest to its own configuration,
// and then in the usual ones. It is not confirmed.
harness::Judgement try_again(harness::Target& target, const reducers::Reproducer& reproducer);

}  // namespace offtrace::triage
