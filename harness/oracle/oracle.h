// Decides whether a target runs a program differently from its own interpreter.
//
// A judgement has three steps. glance() makes one run in each configuration. sift() challenges each
// difference, and only one that stands gives `diverge`. confirm() then asks for the evidence that
// `agree` needs. Whatever is neither proved wrong nor proved right is `inconclusive`.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/model/target.h"
#include "harness/oracle/noise.h"
#include "support/text.h"

namespace offtrace::harness {

// How a program goes wrong, as far as one can tell without an experiment.
struct Symptom {
  Kind kind = Kind::Output;
  Mode mode = Mode::Tracing;
  std::string crash_signature;  // see Outcome::signature

  friend bool operator==(const Symptom&, const Symptom&) = default;
};

struct Judgement {
  Verdict verdict = Verdict::Agree;
  Kind kind = Kind::Output;             // of a divergence
  Reason reason = Reason::Unsupported;  // why it is inconclusive
  std::string detail;                   // one line for the user, unless all agree
  std::uint32_t line = 0;               // where in the program, or 0
  std::vector<Run> runs;                // the reference first
  std::size_t failing_index = 0;
  std::vector<Configuration> untried;  // since a glance may stop at the first difference
  // A run that is compared only for the work that it does. It spares confirm() one of its own.
  std::optional<Run> with_real_clock;
  Fakes fakes = Fakes::None;  // that all of `runs` had, though the subject has none

  // Once it has been sifted: where the run at `failing_index` differs, also if that is no evidence.
  std::vector<Difference> differences;
  std::vector<Omission> not_compared;
  // Whether something varies by itself, so that a mere glance at the program proves nothing.
  bool is_noisy = false;
  std::vector<std::string> noisy_lines;  // as the reference has them

  static Judgement inconclusive(const Doubt& doubt);

  void give_up(const Doubt& doubt);

  bool diverges() const { return verdict == Verdict::Diverge; }
  const Outcome& reference() const { return runs.front().outcome; }
  const Run& failing() const { return runs[failing_index]; }  // of a divergence
  Symptom symptom() const {
    return {kind, failing().configuration.mode, failing().outcome.signature};
  }
  bool jit_ran() const;
  std::string why_inconclusive() const { return support::labelled(name_of(reason), detail); }
};

// Hears what a long job is doing, as one line for the user.
using OnStatus = std::function<void(std::string_view)>;

struct OracleOptions {
  Limits limits;          // of the reference; the other runs' limits follow from what it used
  bool feedback = false;  // see RunOptions
  std::span<const Block> blocks;  // the same
  // Run every configuration and report the gravest difference, instead of stopping at the first.
  // One of those runs is then the audited one, which confirm() would otherwise have to add.
  bool exhaustive = false;
  // For glances by the thousand, where each hang would cost a second: soon suspect one. That makes
  // no false verdict, since confirm() always waits in full.
  bool hasty = false;
  bool is_timed = false;  // so each run is a process of its own: see Outcome::processor_time
  // What a run may take beyond a multiple of the reference, where that has been measured.
  std::optional<support::Seconds> time_to_compile;
  OnStatus on_status;  // before each run
};

class Oracle {
 public:
  Oracle(Target& target, const OracleOptions& options) : target_(target), options_(options) {}

  // The full judgement, over the target's matrix or the given configurations. A divergence has
  // been repeated, also in fresh processes, and chance and introspection have been ruled out.
  Judgement judge(const Subject& subject);
  Judgement judge(const Subject& subject, std::span<const Configuration> configurations);

  // One run each. A divergence is only a suspicion, and an agreement only that nothing was seen.
  Judgement glance(const Subject& subject, std::span<const Configuration> configurations);
  // Settles whether it diverges. That costs some twenty runs and two process starts, so a campaign
  // or a reducer may spend it only on what it is going to keep.
  Judgement sift(const Subject& subject, Judgement judgement);
  // The same, and an agreement is earned too.
  Judgement confirm(const Subject& subject, Judgement suspicion);

  // Whether each of this many new processes does what the reference did. A bug that reads stray
  // memory shows only in some.
  bool is_right_afresh(const Subject& subject, const Outcome& reference,
                       const Configuration& configuration, int processes);

  // Whether OracleOptions::hasty shortens the wait for this program.
  bool can_hurry(const Subject& subject);

  // glance() in two steps, for a reducer that can reject most candidates by the reference alone.
  Outcome run_reference(const Subject& subject, bool afresh = false);
  Judgement compare(const Subject& subject, Outcome reference,
                    std::span<const Configuration> configurations);

  // The same for runs that have been made.
  static Judgement compare(const Outcome& reference, std::span<const Run> runs);

  // Within limits that follow from what the reference used.
  Run run_against(const Subject& subject, const Outcome& reference,
                  const Configuration& configuration, RunOptions options, bool hasty = false);

  Target& target() const { return target_; }
  const Limits& limits() const { return options_.limits; }

 private:
  void run_untried(const Subject& subject, Judgement& judgement, bool hasty);
  support::Seconds time_to_compile(const Subject& subject, bool hasty);
  bool got_hot(const Subject& subject, const Judgement& judgement);
  void announce(const Configuration& configuration);
  bool has_side_effects() const { return target_.info().has_side_effects; }

  Target& target_;
  OracleOptions options_;
  int runs_ = 0;
};

// How often judge() runs a program on a target whose runs have side effects.
struct RunCount {
  std::size_t to_agree;
  std::size_t at_most;
};
RunCount count_runs(const TargetProfile& profile);

// How `outcome` differs from a reference that finished, if it does.
std::optional<Kind> difference(const Outcome& reference, const Outcome& outcome);

// Whether `baseline` is shown to get wrong a program that another build got wrong in `failing`:
// there, or in one of its usual configurations. One that cannot judge the program excuses nothing.
bool is_wrong_on(Target& baseline, const Subject& subject, const Configuration& failing,
                 const Limits& limits);
// The same. Nearly every old bug does just the same there, which then takes only two runs.
bool is_wrong_on(Target& baseline, const Subject& subject, const Judgement& divergence,
                 const Limits& limits);

}  // namespace offtrace::harness
