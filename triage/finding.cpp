#include "triage/finding.h"

#include <fmt/core.h>

#include "harness/phpt.h"
#include "harness/posting.h"
#include "support/hash.h"

namespace offtrace::triage {

void Bug::note_target(const harness::TargetProfile& profile) {
  const auto& [subject, configuration] = reduction.best;
  target = profile.info;
  version_text = profile.version_text();
  common_ini = profile.common_ini(subject);
  command = profile.command(subject, configuration, "repro.php");
  profile.write_test(subject, for_posting(configuration), test);
}

std::string id_for(const reducers::Reduction& reduction, std::uint64_t attempt) {
  return fmt::format("{}-{:08x}", name_of(reduction.judgement.kind),
                     support::stable_hash(reduction.best.subject.script, attempt) >> 32);
}

std::string as_phpt(const std::string& title, harness::Subject subject, const harness::Ini& ini) {
  harness::Phpt test = harness::Phpt::parse("--TEST--\n" + title + "\n--FILE--\n", title);
  subject.ini = ini;
  test.set_subject(subject);
  return test.text();
}

}  // namespace offtrace::triage
