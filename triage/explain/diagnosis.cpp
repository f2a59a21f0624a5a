#include "triage/explain/diagnosis.h"

#include <fmt/core.h>

#include <algorithm>

#include "triage/experiments/full_buffer.h"
#include "triage/explain/suspects.h"
#include "triage/explain/title.h"
#include "triage/explain/traits.h"

namespace offtrace::triage {
namespace {

void try_version(const reducers::Reproducer& reproducer, const harness::TargetInfo& found_on,
                 harness::Target& version, harness::Bisection& bisection) {
  // Each build has thresholds of its own.
  std::vector<harness::Configuration> configurations = version.profile().matrix(reproducer.subject);
  std::erase_if(configurations, [&](const harness::Configuration& each) {
    return each.mode != reproducer.configuration.mode;
  });
  if (configurations.empty()) return;
  configurations.insert(configurations.begin(),
                        version.profile().adopt(reproducer.subject, reproducer.configuration));
  const harness::Judgement judgement =
      harness::Oracle(version, {.limits = harness::kGenerousLimits})
          .glance(reproducer.subject, configurations);
  if (judgement.verdict == harness::Verdict::Inconclusive) return;
  (judgement.diverges() ? bisection.affected_versions : bisection.unaffected_versions)
      .push_back(version.info().name);
  if (version.info().version == found_on.version)
    bisection.processors[version.info().processor] |= judgement.diverges();
}

void try_versions(harness::Target& target, const reducers::Reproducer& reproducer,
                  std::span<harness::Target* const> given, Diagnosis& diagnosis) {
  const harness::TargetInfo& info = target.info();
  if (info.version.empty()) return;
  harness::Bisection& bisection = diagnosis.bisection;
  bisection.affected_versions = {info.name};
  bisection.processors = {{info.processor, true}};
  for (const harness::Target* version : given) {
    if (version->info().path != info.path)
      try_version(reproducer, info, *version->clone(), bisection);
  }
  if (const harness::Target* twin =
          bisection.processors.size() == 1 ? target.native_twin() : nullptr)
    try_version(reproducer, info, *twin->clone(), bisection);
  const auto is_right = [](const auto& processor) { return !processor.second; };
  if (std::ranges::any_of(bisection.processors, is_right))
    diagnosis.signature.summary += fmt::format(" ({} only)", info.processor);
}

}  // namespace

Diagnosis diagnose(harness::Target& target, const reducers::Reproducer& reproducer,
                   const harness::Judgement& divergence, const std::function<void()>& on_progress) {
  VariantRunner runner(target, reproducer, divergence, on_progress);
  harness::Bisection bisection = target.profile().bisect(runner);
  if (auto signature = signature_of_full_buffer(target, reproducer.subject, divergence)) {
    signature->summary =
        fmt::format("{} JIT, once its buffer is full: {}", name_of(reproducer.configuration.mode),
                    what_goes_wrong("", divergence, {}));
    return {std::move(bisection), runner.experiments(), std::move(*signature)};
  }
  const Neighbourhood neighbourhood = explore(runner, divergence.kind);
  Signature signature = weigh_evidence(bisection, neighbourhood, divergence, target.info());
  signature.summary = bisection.component + ": " +
                      what_goes_wrong(reproducer.subject.script, divergence, neighbourhood);
  return {std::move(bisection), runner.experiments(), std::move(signature)};
}

Diagnosis diagnose_with(Flips flips, harness::Target& target,
                        const reducers::Reproducer& reproducer,
                        const harness::Judgement& divergence,
                        const std::function<void()>& on_progress) {
  Diagnosis diagnosis = flips.found.empty()
                            ? diagnose(target, reproducer, divergence, on_progress)
                            : Diagnosis{.signature = {.of_line = has_only_wrong_lines(divergence)}};
  diagnosis.signature.flips = std::move(flips);
  return diagnosis;
}

void add_details(harness::Target& target, const reducers::Reproducer& reproducer,
                 const harness::Judgement& divergence, std::span<harness::Target* const> versions,
                 Diagnosis& diagnosis, const std::function<void()>& on_progress) {
  VariantRunner runner(target, reproducer, divergence, on_progress);
  target.profile().add_details(runner, diagnosis.bisection);
  diagnosis.suspects = suspects_by_flips(target, {&diagnosis.signature.flips, 1});
  if (auto stop = suspect_by_ending(divergence.failing().outcome))
    diagnosis.suspects.push_back(std::move(*stop));
  try_versions(target, reproducer, versions, diagnosis);
  // Settings come before the program's own parts in a report.
  std::vector<Observation>& experiments = diagnosis.experiments;
  const auto first_variant = std::ranges::find_if(experiments, [&](const Observation& each) {
    return each.tried.subject.script != reproducer.subject.script;
  });
  experiments.insert(first_variant, runner.experiments().begin(), runner.experiments().end());
}

}  // namespace offtrace::triage
