#include "fuzz/campaign/shared.h"

#include "fuzz/target_programs.h"

namespace offtrace::fuzz {

namespace {

std::set<std::filesystem::path> waiting_in(const CampaignFolder& folder) {
  const std::vector<std::filesystem::path> files =
      folder.hits().list(triage::HitStore::Place::Waiting);
  return {files.begin(), files.end()};
}

}  // namespace

Shared::Shared(harness::Target& target, const Aim& aim, const CampaignOptions& given)
    : options(given),
      folder(CampaignFolder::hold(options.folder, options.on_note)),
      tally(folder, target.info(), options),
      triage({&target}, {.folder = options.folder,
                         .known = options.known,
                         .lessons = options.lessons,
                         .cache = options.cache,
                         .ordinary_program = ordinary_programs_for(target.info()),
                         .jobs = options.jobs,
                         .on_note = options.on_note}),
      guide(folder, target, aim, options),
      schedule(folder, target.info(), options),
      earlier_hits(waiting_in(folder)) {
  schedule.lock()->set_findings(triage.findings().size());
}

Status Shared::status() {
  Status status;
  tally.lock()->report(status, clock.elapsed());
  guide.lock()->report(status);
  schedule.lock()->report(status);
  return status;
}

}  // namespace offtrace::fuzz
