#include "reducers/triage/diagnosis.h"

#include <algorithm>

#include "reducers/triage/evidence.h"

namespace offtrace::reducers {

Diagnosis diagnose(diff::Target& target, const Reproducer& reproducer,
                   const diff::Judgement& divergence, Effort effort) {
  const bool is_php = target.info().is_php;
  Laboratory laboratory(target, reproducer, divergence);
  Bisection bisection = is_php ? bisect_php(laboratory) : bisect_engine(laboratory);
  Signature signature = weigh_evidence(bisection, explore(laboratory, effort), divergence, is_php);
  return {std::move(bisection), laboratory.experiments(), std::move(signature)};
}

void add_details(diff::Target& target, const Reproducer& reproducer,
                 const diff::Judgement& divergence, std::span<const diff::Target* const> versions,
                 Diagnosis& diagnosis) {
  if (!target.info().is_php) return;
  Laboratory laboratory(target, reproducer, divergence);
  detail_php(laboratory, diagnosis.bisection);
  diagnosis.bisection.affected_versions = {target.info().name};
  for (const diff::Target* version : versions) {
    if (version->info().path != target.info().path)
      try_version(laboratory, *version->clone(), diagnosis.bisection);
  }
  // Settings come before the program's own parts in a report.
  std::vector<Experiment>& experiments = diagnosis.experiments;
  const auto first_variant = std::ranges::find_if(experiments, [&](const Experiment& each) {
    return each.tried.program.source != reproducer.program.source;
  });
  experiments.insert(first_variant, laboratory.experiments().begin(),
                     laboratory.experiments().end());
}

}  // namespace offtrace::reducers
