// What follows from the record of a finding: its severity, its place in a list, and its history.
#include "triage/grouping/record.h"

#include <gmock/gmock.h>

namespace offtrace::triage {
namespace {

using harness::Kind;
using harness::Mode;
using enum Check::Status;

Witness showing(Kind kind, harness::Configuration configuration = {Mode::Tracing}) {
  return {.reproducer = {{}, std::move(configuration)}, .symptom = {kind}};
}

TEST(Severity, IsByDefaultOnlyWithNoSettingButTheSwitches) {
  const harness::Ini on = {{"opcache.enable", "1"}, {"opcache.jit", "tracing"}};
  EXPECT_EQ(showing(Kind::Output, {Mode::Tracing, on}).severity(), Severity::WrongByDefault);
  EXPECT_EQ(showing(Kind::Hang, {Mode::Optimizer}).severity(), Severity::WrongByDefault);
  EXPECT_EQ(showing(Kind::Output, {Mode::Function}).severity(), Severity::Wrong);
  EXPECT_EQ(showing(Kind::Output, {Mode::Tracing, {{"opcache.jit_hot_loop", "1"}}}).severity(),
            Severity::Wrong);
  EXPECT_EQ(severity_of({}, {{"<?php // offtrace: fold=0"}, {Mode::Tracing}}), Severity::Wrong);
  EXPECT_EQ(severity_of({Kind::Check, Mode::Tracing, "a memory leak"}, {}), Severity::Leak);
}

TEST(FindingsThatOneBuildFixes, NameEachOtherAndOnlyTheFirstFewForPeople) {
  std::vector<StoredFinding> findings;
  for (const char letter : std::string_view("abcdefghijklm"))
    findings.push_back({.id = {letter}, .checks = {{"PHP", "one", "", Fixed}}});
  findings.push_back({.id = "alone", .checks = {{"PHP", "two", "", Fixed}}});
  findings.push_back({.id = "present", .checks = {{"PHP", "one", "", Present}}});
  name_those_fixed_together(findings);
  EXPECT_THAT(findings[1].fixed_with(), testing::SizeIs(12));
  EXPECT_EQ(findings[1].fixed_with_text(), "a, c, d, e, f, g, h, i, j, k and 2 more");
  for (const StoredFinding& finding : std::span(findings).last(2)) {
    EXPECT_THAT(finding.fixed_with(), testing::IsEmpty());
    EXPECT_EQ(finding.fixed_with_text(), "");
  }
}

TEST(Lists, LeadWithWhatIsIntroducedAndThenGoByTheGravestWitnessAndByHits) {
  Witness odd = showing(Kind::Crash);
  odd.low_priority = "it needs settings that few use";
  std::vector<StoredFinding> findings = {
      {.id = "warns", .witnesses = {showing(Kind::Diagnostic)}, .hits = 99},
      {.id = "odd", .witnesses = {odd}},
      {.id = "crashes", .witnesses = {showing(Kind::Crash)}, .hits = 2},
      {.id = "both", .witnesses = {showing(Kind::Diagnostic), showing(Kind::Output)}},
      {.id = "new", .witnesses = {showing(Kind::Diagnostic)}, .is_introduced = true}};
  const auto ids = [&] {
    std::string text;
    for (const StoredFinding& finding : findings) text += finding.id + " ";
    return text;
  };
  sort_by_urgency(findings);
  EXPECT_EQ(ids(), "new both crashes odd warns ");
  put_low_priority_last(findings);
  EXPECT_EQ(ids(), "new both crashes warns odd ");
}

TEST(Checks, GoByTheAgeOfTheBuildsAndNotByTheirOwnOrder) {
  StoredFinding finding;
  const auto check = [&](int version, int time, bool is_wrong) {
    return finding.note_check({.build_id = std::to_string(time), .age = {version, time}}, is_wrong);
  };
  EXPECT_EQ(check(80500, 20, true), Present);
  EXPECT_EQ(check(80200, 90, false), Absent);
  EXPECT_EQ(check(80500, 20, true), Present);
  EXPECT_EQ(finding.fix(), nullptr);
  EXPECT_EQ(check(80500, 30, false), Fixed);
  EXPECT_EQ(check(80500, 20, true), Present);
  EXPECT_EQ(check(80500, 40, false), Fixed);
  EXPECT_EQ(finding.fix()->build_id, "30");
  EXPECT_EQ(check(80500, 50, true), Regressed);
}

}  // namespace
}  // namespace offtrace::triage
