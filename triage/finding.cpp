#include "triage/finding.h"

#include "harness/phpt.h"

namespace offtrace::triage {

void Bug::note_target(const harness::TargetProfile& profile) {
  const auto& [subject, configuration] = reduction.best;
  target = profile.info;
  common_ini = profile.common_ini(subject);
  command = profile.command(subject, configuration, "repro.php");
  profile.write_test(subject, configuration, test);
}

std::string as_phpt(const std::string& title, harness::Subject subject, const harness::Ini& ini) {
  harness::Phpt test = harness::Phpt::parse("--TEST--\n" + title + "\n--FILE--\n", title);
  subject.ini = ini;
  test.set_subject(subject);
  return test.text();
}

}  // namespace offtrace::triage
