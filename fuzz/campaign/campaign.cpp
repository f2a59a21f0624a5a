// What each job of a campaign does with its own target.
#include "fuzz/campaign/campaign.h"

#include <algorithm>

#include "fuzz/campaign/ledger.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/parallel.h"
#include "support/random.h"

namespace offtrace::fuzz {
namespace {

using diff::Configuration;
using diff::Judgement;
using diff::Mode;

// On real PHP a change of settings costs the time of some thirty runs.
constexpr std::uint64_t kTrialsPerVariation = 300;
// A fingerprint costs little beside a run on PHP, and more beside one on the built-in engine.
constexpr std::uint64_t kTrialsPerSample = 3;
// An edge that no surveyed program takes can get into the mask although right programs need it.
constexpr std::uint64_t kTrialsPerMaskTest = 17;

// Thrown through the reducer.
struct Abandoned {};

class Job {
 public:
  Job(diff::Target& target, Ledger& ledger, const CampaignOptions& options)
      : target_(target),
        ledger_(ledger),
        options_(options),
        oracle_(target, {.limits = options.limits, .feedback = true}) {}

  void run() {
    while (true) {
      Task task = ledger_.next_task();
      if (const auto* trial = std::get_if<Trial>(&task)) {
        try_program(*trial);
      } else if (auto* earlier = std::get_if<diff::Program>(&task)) {
        look_again({.program = std::move(*earlier), .origin = {"earlier run"}}, std::nullopt);
      } else if (auto* hit = std::get_if<Hit>(&task)) {
        reduce(std::move(*hit));
      } else {
        return;
      }
    }
  }

 private:
  // One or two runs besides the reference: a wider matrix finds less than more programs do.
  std::vector<Configuration> configurations_for(const diff::Program& program,
                                                std::uint64_t number) const {
    std::vector<Configuration> matrix = target_.matrix(program);
    // The JIT with the settings that the program carries, which runs the optimizer as well.
    if (!target_.info().is_php) return {matrix[1]};
    Configuration varied =
        target_.vary(support::derive_seed(ledger_.stream_seed(), number / kTrialsPerVariation));
    // At least one of the two has to trace, for the feedback. Both run the optimizer as well.
    std::erase_if(matrix, [&](const Configuration& each) {
      return each.mode == Mode::Optimizer ||
             (each.mode != Mode::Tracing && varied.mode != Mode::Tracing);
    });
    return {matrix[number % matrix.size()], std::move(varied)};
  }

  void try_program(const Trial& trial) {
    Candidate candidate = carry_out(trial.plan);
    const Judgement judgement =
        oracle_.glance(candidate.program, configurations_for(candidate.program, trial.number));
    ledger_.record_trial(candidate, judgement);
    if (trial.number % (target_.info().is_php ? kTrialsPerSample : 8 * kTrialsPerSample) == 0)
      ledger_.record_sample(fingerprint_of(candidate.program.source));
    if (judgement.diverges()) {
      take_hit(std::move(candidate), judgement);
    } else if (judgement.verdict == diff::Verdict::Agree &&
               trial.number % kTrialsPerMaskTest == 0) {
      const reducers::Reproducer right = {candidate.program, judgement.runs.back().configuration};
      if (const auto edge =
              find_harmful_edge(ledger_.mask(), target_, right, judgement.reference()))
        ledger_.ban_from_mask(*edge);
    }
  }

  bool is_explained(const diff::Program& program, const Judgement& divergence,
                    const diff::Edges& mask) {
    return reducers::is_cured_by(mask, target_, {program, divergence.failing().configuration},
                                 divergence.reference());
  }

  void take_hit(Candidate candidate, const Judgement& judgement) {
    const Configuration& configuration = judgement.failing().configuration;
    if (!is_explained(candidate.program, judgement, ledger_.mask())) {
      look_again(std::move(candidate), configuration);
    } else if (ledger_.record_explained()) {
      Fingerprint fingerprint = fingerprint_of(candidate.program.source);
      const Group group = {.symptom = Symptom::of(judgement), .is_explained = true};
      ledger_.record_hit({std::move(candidate), configuration, group, std::move(fingerprint)},
                         true);
    }
  }

  // Finds the simplest configuration in which the program diverges, and queues it.
  void look_again(Candidate candidate, const std::optional<Configuration>& suspect) {
    std::vector<Configuration> configurations = target_.matrix(candidate.program);
    if (suspect) {
      const auto later_mode = std::ranges::find_if(
          configurations, [&](const Configuration& each) { return each.mode > suspect->mode; });
      configurations.insert(later_mode, *suspect);
    }
    const Judgement judgement = oracle_.glance(candidate.program, configurations);
    if (judgement.diverges()) {
      queue(std::move(candidate), judgement, !suspect);
    } else if (suspect) {
      ledger_.record_refutation();
    }
  }

  void queue(Candidate candidate, const Judgement& judgement, bool counted_before) {
    Fingerprint fingerprint = fingerprint_of(candidate.program.source);
    Group group = {Symptom::of(judgement), probe(candidate.program, judgement)};
    ledger_.record_hit({std::move(candidate), judgement.failing().configuration, std::move(group),
                        std::move(fingerprint)},
                       counted_before);
  }

  // Most hits in PHP's tracing JIT come from a few bugs that need its register allocator, or that
  // the function JIT shares. Two more runs set the others apart.
  unsigned probe(const diff::Program& program, const Judgement& divergence) {
    const bool in_php_trace =
        target_.info().is_php && divergence.failing().configuration.mode == Mode::Tracing;
    if (!in_php_trace || divergence.kind == diff::Kind::Hang) return 0;
    Configuration without_registers = divergence.failing().configuration;
    without_registers.ini["opcache.jit"] = "1054";
    unsigned failed = 0;
    for (const Configuration& other : {without_registers, target_.matrix(program).back()}) {
      failed = failed << 1 |
               (oracle_.compare(program, divergence.reference(), {&other, 1}).diverges() ? 1 : 0);
    }
    return failed;
  }

  void reduce(Hit hit) {
    const support::Stopwatch clock;
    const diff::Program& program = hit.candidate.program;
    try {
      diff::Oracle oracle(target_, {.limits = options_.limits});
      Judgement judgement = oracle.glance(program, {&hit.configuration, 1});
      // The mask may have grown while the hit waited.
      const diff::Edges mask = hit.group.is_explained ? diff::Edges() : ledger_.mask();
      if (judgement.diverges() && !hit.group.is_explained && is_explained(program, judgement, mask))
        return ledger_.settle_explained(hit, clock.elapsed());
      judgement = oracle.confirm(program, std::move(judgement));
      if (!judgement.diverges()) return ledger_.settle_refuted(hit, clock.elapsed());
      const auto give_up_if_asked = [this] {
        if (ledger_.should_abandon()) throw Abandoned();
      };
      Finding finding =
          ledger_.triage().examine(target_, program, judgement, give_up_if_asked, mask);
      finding.origin = hit.candidate.origin;
      for (reducers::OtherBug& other : finding.bug.reduction.other_bugs) {
        queue({.program = std::move(other.program), .origin = {"reducer"}}, other.judgement, false);
      }
      ledger_.settle_reduced(hit, std::move(finding), clock.elapsed());
    } catch (const Abandoned&) {
      ledger_.settle_abandoned(std::move(hit));
    } catch (const support::Interrupted&) {
      ledger_.settle_abandoned(std::move(hit));
      throw;
    }
  }

  diff::Target& target_;
  Ledger& ledger_;
  const CampaignOptions& options_;
  diff::Oracle oracle_;
};

}  // namespace

Profile profile_for(const diff::TargetInfo& target) {
  if (!target.is_php) return Profile::for_engine();
  return Profile::for_php(target.version_id / 100);
}

CampaignResult run_campaign(diff::Target& target, const CampaignOptions& options) {
  if (!target.info().jit_problem.empty()) throw support::Error(target.info().jit_problem);
  Ledger ledger(target, options);
  try {
    support::run_jobs(options.jobs + 1, [&](unsigned job) {
      try {
        if (job == 0) return ledger.watch();
        Job(*target.clone(), ledger, options).run();
        ledger.job_ended();
      } catch (...) {
        ledger.stop();
        if (job != 0) ledger.job_ended();
        throw;
      }
    });
  } catch (const support::Interrupted&) {
    // What was found so far is the result.
  }
  return ledger.close();
}

}  // namespace offtrace::fuzz
