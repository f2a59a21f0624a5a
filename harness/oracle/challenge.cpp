#include "harness/oracle/challenge.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/oracle/evidence.h"
#include "harness/tuning.h"

namespace offtrace::harness {
namespace {

using Ruling = Challenger::Ruling;
using enum Challenger::Standing;

Doubt varies_by_itself() {
  return {Reason::Nondeterministic, "two runs in the interpreter differ"};
}

Ruling not_repeated(const Run& suspect) {
  return {Doubted,
          Doubt{Reason::NotRepeated, fmt::format("{} differed once, but not when run again",
                                                 describe(suspect.configuration))}};
}

// Whether each run parts from the reference at the same line. Among many lines that seldom vary,
// some always do, but not the same ones.
bool part_alike(const std::vector<Outcome>& outcomes, const Noise& noise) {
  const std::optional<Difference> first = noise.parting(outcomes.front());
  return first && std::ranges::all_of(outcomes, [&](const Outcome& outcome) {
           const std::optional<Difference> parting = noise.parting(outcome);
           return parting && parting->channel == first->channel && parting->line == first->line;
         });
}

}  // namespace

Ruling Challenger::challenge(Run& suspect) {
  const Ruling ruling = challenge_as_it_is(suspect);
  return ruling.standing == Excused ? look_behind_masks(suspect) : ruling;
}

// With what the masks stand for pinned in both runs, no difference is left to excuse.
Ruling Challenger::look_behind_masks(const Run& suspect) {
  const auto is_alike = [&](const Outcome& other) {
    return same_behaviour(other, suspect.outcome);
  };
  if (!pinning_ || has_side_effects() || is_alike(reference_) ||
      std::ranges::any_of(cleared_, is_alike))
    return {Excused};
  const Subject& pinned = pinning_->pinned.value();
  const Outcome& reference = pinning_->outcome.value();
  if (!behind_masks_) behind_masks_ = std::make_unique<Challenger>(oracle_, pinned, reference);
  Run run = oracle_.run_against(pinned, reference, suspect.configuration, {});
  Ruling ruling = run.difference ? behind_masks_->challenge(run) : Ruling{Excused};
  if (ruling.standing == Excused) cleared_.push_back(suspect.outcome);
  return ruling;
}

std::vector<Difference> Challenger::differences_in(const Outcome& suspect) const {
  std::vector<Difference> partings = noise_.partings(suspect);
  return partings.empty() ? Noise(reference_).partings(suspect) : partings;
}

Ruling Challenger::challenge_as_it_is(Run& suspect) {
  // No program has a right to crash the engine, whatever else it does.
  if (suspect.difference <= Kind::Check) return repeat_afresh(suspect);
  if (Ruling ruling = look_for_noise(suspect); ruling.standing != Upheld) return ruling;
  if (has_side_effects()) {
    if (suspect.outcome.end == End::MemoryLimit) return {Doubted, doubt_about(suspect.outcome)};
    return repeat_afresh(suspect);
  }
  const bool timed_out = suspect.outcome.end == End::TimeLimit;
  if (!timed_out) {
    if (Ruling ruling = repeat_in_turns(suspect); ruling.standing != Upheld) return ruling;
  }
  // With errors hidden, running out of memory shows only as a fatal error.
  if (is_limit(suspect.outcome.end) || suspect.outcome.exit_code == 255 ||
      reference_.exit_code == 255 || suspect.outcome.fatal_errors != reference_.fatal_errors) {
    if (auto doubt = check_headroom()) return {Doubted, doubt};
  }
  if (Ruling ruling = repeat_afresh(suspect); ruling.standing != Upheld) return ruling;
  // Given its time, the run may have ended with another difference, which has yet to be repeated.
  return timed_out && suspect.outcome.end != End::TimeLimit ? challenge_as_it_is(suspect)
                                                            : Ruling{Upheld};
}

Ruling Challenger::by_noise(const Outcome& outcome) const {
  const std::vector<Difference> partings = noise_.partings(outcome);
  if (partings.empty()) return {Excused};
  return {partings.front().doubt ? Doubted : Upheld, partings.front().doubt};
}

// Returns a doubt if the reference does not even end as it did.
std::optional<Doubt> Challenger::rerun_reference(bool afresh) {
  ++reruns_;
  Outcome again = oracle_.run_reference(subject_, afresh);
  if (again.end != reference_.end)
    return is_limit(again.end) ? doubt_about(again) : varies_by_itself();
  has_varied_ |= !same_behaviour(reference_, again);
  noise_.add({varies_by_itself(), std::move(again), "varies between runs in the interpreter"});
  return std::nullopt;
}

Ruling Challenger::look_for_noise(Run& suspect) {
  const auto is_excused = [&] { return by_noise(suspect.outcome).standing == Excused; };
  if (is_excused()) return {Excused};
  // The audit is a file that the program loads, and takes the number of a resource.
  if (suspect.outcome.audit && suspect.difference != Kind::Hang && !has_side_effects()) {
    Run plain = oracle_.run_against(subject_, reference_, suspect.configuration, {});
    plain.outcome.audit = std::move(suspect.outcome.audit);
    suspect = std::move(plain);
    if (is_excused()) return {Excused};
    if (suspect.difference <= Kind::Check) return repeat_afresh(suspect);
  }
  // This comes first, so that what varies by itself is not put down to a variant.
  while (reruns_ < (has_varied_ && !has_side_effects() ? tuning::kRerunsOfNoisy : 1)) {
    if (auto doubt = rerun_reference()) return {Doubted, doubt};
    if (is_excused()) return {Excused};
  }
  std::optional<Doubt> about_all;
  if (!std::exchange(has_tried_variants_, true) || !has_side_effects()) {
    oracle_.target().try_variants(subject_, reference_, suspect, oracle_.limits(),
                                  [&](Variant variant) {
                                    if (!variant.outcome) about_all = variant.doubt;
                                    if (variant.pinned && !pinning_) pinning_ = variant;
                                    if (variant.outcome) noise_.add(std::move(variant));
                                    return !about_all && !is_excused();
                                  });
  }
  if (about_all) return {Doubted, about_all};
  // A race has more outcomes than a few reruns show.
  for (int turn = 0; has_varied_ && !has_side_effects() && turn < tuning::kRunsForChance &&
                     turn * reference_.elapsed < tuning::kTimeForChance &&
                     by_noise(suspect.outcome).standing == Doubted;
       ++turn) {
    if (auto doubt = rerun_reference()) return {Doubted, doubt};
  }
  return by_noise(suspect.outcome);
}

// Taking turns exposes both chance and a slow change, such as that of a real clock.
Ruling Challenger::repeat_in_turns(const Run& suspect) {
  std::vector<Outcome> wrong = {suspect.outcome};
  support::Seconds spent{};
  // A program that has varied once gets more turns, to show all its tokens that can.
  for (int turn = 0; has_varied_ ? turn < tuning::kRunsForChance && spent < tuning::kTimeForChance
                                 : turn < tuning::kMostTurns && spent < tuning::kTimeForTurns;
       ++turn) {
    // The wrong value may be another each time, as when it is an address.
    wrong.push_back(oracle_.run_against(subject_, reference_, suspect.configuration, {}).outcome);
    if (!noise_.parting(wrong.back())) return wait_for_noise(suspect);
    if (auto doubt = rerun_reference()) return {Doubted, doubt};
    if (Ruling ruling = by_noise(suspect.outcome); ruling.standing != Upheld) return ruling;
    spent += reference_.elapsed + wrong.back().elapsed;
  }
  return has_varied_ && !part_alike(wrong, noise_) ? Ruling{Doubted, varies_by_itself()}
                                                   : Ruling{Upheld};
}

// A difference that has not repeated is excused only if the reference shows it too, sooner or
// later.
Ruling Challenger::wait_for_noise(const Run& suspect) {
  for (int turn = 0; turn < tuning::kMostTurns && turn * reference_.elapsed < tuning::kTimeForTurns;
       ++turn) {
    if (auto doubt = rerun_reference()) return {Doubted, doubt};
    if (Ruling ruling = by_noise(suspect.outcome); ruling.standing != Upheld) return ruling;
  }
  return has_varied_ ? Ruling{Doubted, varies_by_itself()} : not_repeated(suspect);
}

// Modes differ a little in the memory and stack that they use, which matters only near a limit.
std::optional<Doubt> Challenger::check_headroom() {
  Limits halved = oracle_.limits();
  halved.max_memory /= 2;
  halved.max_depth /= 2;
  const Outcome cramped = oracle_.target().run(subject_, {}, {.limits = halved});
  if (cramped.end == reference_.end && !noise_.parting(cramped)) return std::nullopt;
  return Doubt{Reason::LimitExceeded, "the program comes close to the limit on memory or depth"};
}

Ruling Challenger::repeat_afresh(Run& suspect) {
  const bool crashed = suspect.difference <= Kind::Check;
  if (has_side_effects() && std::exchange(has_repeated_, true))
    return {Doubted, Doubt{Reason::NotRepeated, "without containment no more runs are made"}};
  for (int attempt = 0; attempt < (has_side_effects() ? 1 : tuning::kFreshAttempts); ++attempt) {
    // Without containment every run is a fresh process.
    if (!has_side_effects() || reruns_ == 0) {
      if (auto doubt = rerun_reference(/*afresh=*/true)) return {Doubted, doubt};
      if (Ruling ruling = by_noise(suspect.outcome); !crashed && ruling.standing != Upheld)
        return ruling;
    }
    Run run = oracle_.run_against(subject_, reference_, suspect.configuration,
                                  {.fresh_process = true, .counts_traces = false});
    if (!run.difference || (crashed ? run.difference > Kind::Check : !noise_.parting(run.outcome)))
      continue;
    if (!crashed && has_side_effects() && !part_alike({suspect.outcome, run.outcome}, noise_))
      continue;
    run.outcome.jit = suspect.outcome.jit;
    run.outcome.audit = std::move(suspect.outcome.audit);
    run.outcome.features = std::move(suspect.outcome.features);
    // The log would hide a difference in standard error.
    if (run.outcome.errors == reference_.errors)
      run.outcome.trace_log = std::move(suspect.outcome.trace_log);
    suspect = std::move(run);
    return {Upheld};
  }
  return not_repeated(suspect);
}

}  // namespace offtrace::harness
