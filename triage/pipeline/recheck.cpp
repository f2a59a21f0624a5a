#include "triage/pipeline/recheck.h"

#include <fmt/core.h>

#include "support/in_order.h"
#include "triage/pipeline/diagnoser.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

using Status = Check::Status;

// A bug that reads stray memory may show in only some processes, and must not pass for fixed.
harness::Judgement judge(const Witness& witness, harness::Target& target) {
  const harness::Subject& subject = witness.reproducer.subject;
  harness::Oracle oracle(target, {.limits = harness::kGenerousLimits});
  harness::Judgement judgement = oracle.confirm(subject, try_again(target, witness.reproducer));
  if (judgement.verdict != harness::Verdict::Agree) return judgement;
  const harness::Configuration own =
      target.profile().adopt(subject, witness.reproducer.configuration);
  if (!oracle.is_right_afresh(subject, judgement.reference(), own, tuning::kProcessesToTrustAFix))
    return harness::Judgement::inconclusive(
        {harness::Reason::NotRepeated, "it is wrong now and then"});
  return judgement;
}

Rechecked look_for(const StoredFinding& finding, harness::Target& target) {
  Rechecked result;
  for (const Witness& witness : finding.witnesses) {
    const harness::Judgement judgement = judge(witness, target);
    const bool is_unsteady = judgement.verdict == harness::Verdict::Inconclusive &&
                             judgement.reason == harness::Reason::NotRepeated;
    if (judgement.diverges() || is_unsteady) {
      return {Status::Present,
              witness.id == finding.id ? "" : fmt::format("its witness {} is wrong", witness.id)};
    }
    if (judgement.verdict == harness::Verdict::Agree) result = {Status::Fixed};
    if (!result.status) result.detail = judgement.detail;
  }
  return result;
}

}  // namespace

Rechecked recheck(StoredFinding& finding, harness::Target& target) {
  Rechecked result = look_for(finding, target);
  if (!result.status) return result;
  std::vector<Check>& checks = finding.checks;
  if (result.status == Status::Present && !checks.empty() &&
      checks.back().status != Status::Present)
    result.status = Status::Regressed;
  const Check check = Check::on(target.info(), *result.status);
  std::erase_if(checks, [&](const Check& earlier) { return earlier.is_of_same_build(check); });
  checks.push_back(check);
  return result;
}

void recheck_all(const Folder& folder, std::span<const std::filesystem::path> lessons,
                 const harness::Target& target, unsigned jobs,
                 const std::function<void(const StoredFinding&, const Rechecked&)>& publish) {
  Catalogue catalogue = folder.read_catalogue(lessons);
  std::vector<StoredFinding> findings = catalogue.findings();
  if (!findings.empty() && findings.front().family != target.info().family) {
    throw support::Error(fmt::format("{} holds findings on {}, which do not go with {}",
                                     folder.path().string(), findings.front().target,
                                     target.info().name));
  }
  save_changes(catalogue);
  const harness::Targets clones = clones_of(&target, jobs);
  support::publish_in_order(
      findings.size(), jobs,
      [&](std::size_t index, unsigned job) {
        return std::pair(&findings[index], recheck(findings[index], *clones[job]));
      },
      [&](const auto& checked) {
        catalogue.set_checks(*checked.first);
        save_changes(catalogue);
        publish(*checked.first, checked.second);
      });
}

}  // namespace offtrace::triage
