#include "reducers/triage/diagnosis.h"

#include <algorithm>

#include "reducers/triage/evidence.h"

namespace offtrace::reducers {
namespace {

constexpr std::size_t kBranchesShown = 8;

}  // namespace

Diagnosis diagnose(diff::Target& target, const Reproducer& reproducer,
                   const diff::Judgement& divergence, Effort effort,
                   const std::function<void()>& on_progress) {
  const bool is_php = target.info().is_php;
  Laboratory laboratory(target, reproducer, divergence, on_progress);
  Bisection bisection = is_php ? bisect_php(laboratory) : bisect_engine(laboratory);
  Signature signature = weigh_evidence(bisection, explore(laboratory, effort), divergence, is_php);
  return {std::move(bisection), laboratory.experiments(), std::move(signature)};
}

void add_details(diff::Target& target, const Reproducer& reproducer,
                 const diff::Judgement& divergence, std::span<const diff::Target* const> versions,
                 Diagnosis& diagnosis, const std::function<void()>& on_progress) {
  if (!target.info().is_php) return;
  Laboratory laboratory(target, reproducer, divergence, on_progress);
  detail_php(laboratory, diagnosis.bisection);
  const Cures& cures = diagnosis.signature.cures;
  for (const auto& [edge, weight] : CureScale().weigh(cures)) {
    if (diagnosis.bisection.branches.size() == kBranchesShown) break;
    diagnosis.bisection.branches.push_back(
        {target.describe(edge), diff::is_jump(edge), cures.shares.at(edge)});
  }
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
