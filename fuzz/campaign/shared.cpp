#include "fuzz/campaign/shared.h"

#include "fuzz/target_programs.h"

namespace offtrace::fuzz {

Shared::Shared(harness::Target& target, const CampaignOptions& given)
    : options(given),
      folder(CampaignFolder::hold(options.folder, options.on_note)),
      tally(folder, target.info(), options),
      triage(target, {.folder = options.folder,
                      .known = options.known,
                      .limits = options.limits,
                      .ordinary_program = ordinary_programs_for(target.info()),
                      .jobs = options.jobs,
                      .on_note = options.on_note}),
      guide(folder, profile_for(target.info()), options),
      schedule(folder, target.info(), options) {
  const auto scheduled = schedule.lock();
  for (const triage::KnownBug& bug : triage.known()) scheduled->backlog().learn(bug.fingerprint);
  for (const triage::StoredFinding& finding : triage.findings()) {
    scheduled->backlog().learn(finding.fingerprint);
    scheduled->count_earlier_finding();
  }
}

Status Shared::status() {
  Status status;
  tally.lock()->report(status, clock.elapsed());
  guide.lock()->report(status);
  schedule.lock()->report(status);
  return status;
}

}  // namespace offtrace::fuzz
