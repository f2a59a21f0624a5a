#include "triage/pipeline/diagnoser.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "reducers/reducer.h"
#include "support/hash.h"
#include "support/text.h"
#include "triage/experiments/flip_tester.h"
#include "triage/experiments/full_buffer.h"
#include "triage/store/witness_json.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

// Whether this build has the best flips that another gave it, and the first still makes it right.
bool still_has_flips(harness::Target& target, const Witness& witness,
                     const harness::Judgement& divergence) {
  const std::vector<Flip> best = witness.signature.flips.best();
  if (best.empty() || target.instrumentation() == nullptr) return false;
  const harness::Edges edges = edges_named(target, best);
  return edges.size() == best.size() &&
         FlipTester(target, witness.reproducer.subject, divergence).is_right_without(edges.front());
}

// A known program comes as its user wrote it. Returns the judgement of what is left of it.
harness::Judgement confirm_and_reduce(harness::Target& target, harness::Subject& subject,
                                      harness::Judgement suspicion, const Progress& on_progress) {
  harness::Judgement judgement = harness::Oracle(target, {.limits = harness::kGenerousLimits})
                                     .confirm(subject, std::move(suspicion));
  if (!judgement.diverges()) return judgement;
  reducers::Reduction reduction = reducers::reduce(
      target, subject, judgement,
      {.limits = harness::kGenerousLimits,
       .most_tests = tuning::most_tests_to_reduce(judgement.kind, target.info().slowness),
       .on_progress = [&](const reducers::Progress&) { on_progress(Step::Reducing); }});
  subject = std::move(reduction.best.subject);
  return std::move(reduction.judgement);
}

}  // namespace

Diagnoser::Diagnoser(const harness::TargetProfile& target, OrdinaryProgram ordinary_program,
                     const std::filesystem::path& cache, unsigned jobs, bool is_for_one_hit)
    : setup_(setup_id(target)),
      ordinary_program_(std::move(ordinary_program)),
      ordinary_hash_(target.info.has_cheap_runs ? 0 : hash_of(ordinary_program_)),
      cache_(cache, target),
      jobs_(jobs),
      is_for_one_hit_(is_for_one_hit) {}

const BranchProfile& Diagnoser::profile(harness::Target& target, const Progress& on_progress) {
  on_progress(Step::Profiling);
  const std::lock_guard lock(mutex_);
  if (!profile_)
    profile_.emplace(target, ordinary_program_, cache_, jobs_,
                     during(Step::Profiling, on_progress));
  return *profile_;
}

// Flips are weighed by the ordinary programs, and those change with the generator.
std::string Diagnoser::cache_name(harness::Target& target, const Witness& witness) const {
  const auto& [subject, configuration] = witness.reproducer;
  const std::string settings = support::join_command(harness::php_arguments(configuration.ini));
  return fmt::format("witness-{:016x}{}",
                     subject.hash(support::stable_hash(settings, ordinary_hash_)),
                     target.instrumentation() != nullptr ? "" : "-traits");
}

Flips Diagnoser::flips_of(harness::Target& target, const reducers::Reproducer& reproducer,
                          const harness::Judgement& divergence, const Progress& on_progress) {
  if (signature_of_full_buffer(target, reproducer.subject, divergence)) return {};
  return puts_off_flips(target) || target.instrumentation() == nullptr
             ? flips_to_come(target)
             : seek_flips(target, reproducer, divergence, on_progress);
}

Flips Diagnoser::seek_flips(harness::Target& target, const reducers::Reproducer& reproducer,
                            const harness::Judgement& divergence, const Progress& on_progress) {
  // A forked run sets the pace of the search, and the divergence may have been of a fresh process.
  const harness::Judgement forked =
      harness::Oracle(target, {.limits = harness::kGenerousLimits,
                               .hasty = divergence.kind == harness::Kind::Hang})
          .glance(reproducer.subject, {&reproducer.configuration, 1});
  FlipTester tester(target, reproducer.subject, forked.diverges() ? forked : divergence);
  std::optional<BranchProfile> own;
  if (is_for_one_hit_)
    own.emplace(target, ordinary_program_, cache_, jobs_, during(Step::Profiling, on_progress),
                &tester.reproducer());
  return find_flips(target, tester, own ? *own : profile(target, on_progress),
                    during(Step::SeekingFlips, on_progress));
}

bool puts_off_flips(harness::Target& target) {
  return target.info().slowness >= tuning::kSlowBuild && target.instrumentation() != nullptr;
}

Flips flips_to_come(harness::Target& target) {
  if (!puts_off_flips(target)) return {};
  return {.code_id = target.instrumentation()->code_id(), .are_put_off = true};
}

// Whether the cache has the answer: the witness on this build, that it waits, or that it is absent.
bool Diagnoser::recall(const std::string& name, Witness& witness,
                       std::optional<WaitingWitness>* wait) const {
  bool is_settled = false;
  cache_.read(name, [&](const Json& json) {
    if (json.contains("taken")) {
      const Witness cached = read_witness(json.at("witness"));
      if (wait != nullptr) *wait = {cached.reproducer, json.at("taken"), cached.symptom};
    } else if (json.contains("witness")) {
      Witness cached = read_witness(json.at("witness"));
      cached.id = witness.id;
      cached.introduced_in = witness.introduced_in;
      witness = std::move(cached);
    }
    is_settled = wait != nullptr || !json.contains("taken");
  });
  return is_settled;
}

WaitingWitness Diagnoser::make_waiting(harness::Target& target, const harness::Subject& subject,
                                       const harness::Judgement& divergence,
                                       const Progress& on_progress) {
  const reducers::Reproducer reproducer = {subject, divergence.failing().configuration};
  harness::Edges taken = edges_of(target, reproducer, profile(target, on_progress).uncommon());
  std::ranges::sort(taken);
  return {reproducer, std::move(taken), divergence.symptom()};
}

Witness Diagnoser::rediagnose(harness::Target& target, Witness witness, const Progress& on_progress,
                              std::optional<WaitingWitness>* wait) {
  auto& [subject, configuration] = witness.reproducer;
  witness.is_absent = witness.setup != setup_;
  if (!witness.is_absent) return witness;
  if (target.instrumentation() == nullptr || puts_off_flips(target) ||
      target.profile().with_room_to_spare(configuration))
    wait = nullptr;
  const std::string name = cache_name(target, witness);
  if (recall(name, witness, wait)) return witness;

  on_progress(Step::Confirming);
  harness::Judgement judgement = try_again(target, witness.reproducer);
  const bool keeps_flips = judgement.diverges() && still_has_flips(target, witness, judgement);
  if (judgement.diverges() && !keeps_flips && wait != nullptr) {
    const auto& [reproducer, taken, symptom] =
        wait->emplace(make_waiting(target, subject, judgement, on_progress));
    cache_.write(name, {{"witness", witness_json({.reproducer = reproducer, .symptom = symptom})},
                        {"taken", taken}});
    return witness;
  }
  if (judgement.diverges() && configuration.mode == harness::Mode::Interpreter)
    judgement = confirm_and_reduce(target, subject, std::move(judgement), on_progress);
  if (!judgement.diverges()) {
    if (judgement.verdict == harness::Verdict::Agree) cache_.write(name, Json::object());
    return witness;
  }
  configuration = judgement.failing().configuration;
  if (!keeps_flips) {
    const std::string summary = witness.signature.summary;
    witness.signature =
        diagnose_with(flips_of(target, witness.reproducer, judgement, on_progress), target,
                      witness.reproducer, judgement, during(Step::Diagnosing, on_progress))
            .signature;
    if (witness.signature.summary.empty()) witness.signature.summary = summary;
  }
  witness.symptom = judgement.symptom();
  witness.setup = setup_;
  witness.is_absent = false;
  cache_.write(name, {{"witness", witness_json(witness)}});
  return witness;
}

// An old bug, which most are, costs it two runs.
bool is_new_since(harness::Target& previous, const reducers::Reproducer& reproducer) {
  const auto& [subject, configuration] = reproducer;
  const harness::Configuration same = previous.profile().adopt(subject, configuration);
  return harness::Oracle(previous, {.limits = harness::kGenerousLimits, .hasty = true})
                 .glance(subject, {&same, 1})
                 .verdict == harness::Verdict::Agree &&
         !is_wrong_on(previous, subject, configuration, harness::kGenerousLimits);
}

harness::Judgement try_again(harness::Target& target, const reducers::Reproducer& reproducer) {
  const auto& [subject, configuration] = reproducer;
  std::vector<harness::Configuration> rows = target.profile().matrix(subject);
  if (configuration.mode != harness::Mode::Interpreter)
    rows.insert(rows.begin(), target.profile().adopt(subject, configuration));
  return harness::Oracle(target, {.limits = harness::kGenerousLimits}).glance(subject, rows);
}

}  // namespace offtrace::triage
