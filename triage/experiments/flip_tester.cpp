#include "triage/experiments/flip_tester.h"

#include <algorithm>

#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

std::uint64_t traces_in(const harness::Outcome& outcome) {
  return outcome.jit.root_traces + outcome.jit.side_traces;
}

}  // namespace

// A run that comes out right does no more than compile the program and interpret it, however long a
// wrong one goes on.
harness::Limits limits_for_flips(const harness::Outcome& reference, const harness::Outcome* wrong) {
  harness::Limits limits = reducers::limits_for_experiment(reference);
  const support::Seconds usual =
      wrong == nullptr ? reference.elapsed : std::min(wrong->elapsed, limits.timeout);
  limits.timeout = tuning::kLeastTimeWithBlockedEdge +
                   tuning::kSlackWithBlockedEdge * (usual + reference.elapsed);
  return limits;
}

FlipTester::FlipTester(harness::Target& target, const harness::Subject& subject,
                       const harness::Judgement& divergence)
    : target_(target),
      reproducer_{subject, divergence.failing().configuration},
      reference_(divergence.reference()),
      usual_(divergence.failing().outcome),
      limits_(limits_for_flips(reference_, is_limit(usual_.end) ? nullptr : &usual_)) {}

std::uint64_t FlipTester::usual_traces() const {
  return traces_in(usual_);
}

bool FlipTester::is_always_wrong() {
  for (int run = 0; !is_always_wrong_ && run < tuning::kRunsToTrust; ++run) {
    const harness::Outcome outcome =
        target_.run(reproducer_.subject, reproducer_.configuration, {.limits = limits_});
    if (!harness::difference(reference_, outcome)) is_always_wrong_ = false;
  }
  return is_always_wrong_.emplace(is_always_wrong_.value_or(true));
}

FlipTester::Effect FlipTester::block(harness::Edge edge) {
  if (const auto known = effects_.find(edge); known != effects_.end()) return known->second;
  const harness::Outcome outcome = target_.instrumentation()->run_without(
      {&edge, 1}, reproducer_.subject, reproducer_.configuration, limits_);
  can_be_patched_ = outcome.end != harness::End::Unavailable;
  const bool is_as_wrong = outcome.end == usual_.end && outcome.signature == usual_.signature &&
                           (is_limit(outcome.end) || outcome.output == usual_.output);
  return effects_[edge] = {same_behaviour(reference_, outcome), is_as_wrong, traces_in(outcome)};
}

bool FlipTester::is_cured_by_any(std::span<const harness::Edge> flips, harness::Edges of_others) {
  if (std::ranges::any_of(flips, [&](harness::Edge flip) { return is_right_without(flip); }))
    return true;
  // A program that needs a process of its own cannot be patched, and so cannot speak against them.
  if (!can_be_patched_) return true;
  of_others.emplace_back();
  return of_others.size() > 1 && std::ranges::any_of(flips, [&](harness::Edge flip) {
           of_others.back() = flip;
           return reducers::is_right_without(of_others, target_, reproducer_, reference_);
         });
}

harness::Edges FlipTester::taken_of(std::span<const harness::Edge> edges) const {
  harness::Edges taken = edges_of(target_, reproducer_, edges, 2 * limits_.timeout);
  std::ranges::sort(taken);
  return taken;
}

harness::Edges edges_named(harness::Target& target, std::span<const std::string> names) {
  harness::Edges edges;
  for (const std::string& name : names) {
    if (const auto edge = target.instrumentation()->edge_named(name)) edges.push_back(*edge);
  }
  return edges;
}

harness::Edges edges_named(harness::Target& target, std::span<const Flip> flips) {
  std::vector<std::string> names;
  for (const Flip& flip : flips) names.push_back(flip.edge);
  return edges_named(target, names);
}

}  // namespace offtrace::triage
