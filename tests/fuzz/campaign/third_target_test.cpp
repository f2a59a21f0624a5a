// A target that offtrace has never heard of gets through a campaign, the reducer and triage.
#include <gmock/gmock.h>

#include <algorithm>

#include "fuzz/campaign/campaign.h"
#include "support/error.h"
#include "support/files.h"
#include "triage/pipeline/pipeline.h"
#include "triage/reports/page.h"

namespace offtrace::fuzz {
namespace {

using testing::HasSubstr;
using testing::SizeIs;

// It "runs" a program by counting its percent signs, and its "JIT" misses one that is between
// spaces.
class Abacus final : public harness::Target {
 public:
  const harness::TargetProfile& profile() const override { return profile_; }
  std::unique_ptr<Target> clone() const override { return std::make_unique<Abacus>(); }

  harness::Outcome run(const harness::Subject& subject, const harness::Configuration& configuration,
                       const harness::RunOptions& /*options*/) override {
    const bool compiles = configuration.mode != harness::Mode::Interpreter;
    const bool slips = compiles && subject.script.find(" % ") != std::string::npos;
    return {.output = std::to_string(std::ranges::count(subject.script, '%') - (slips ? 1 : 0)),
            .jit = {.ran = compiles}};
  }

 private:
  harness::TargetProfile profile_{{.name = "an abacus", .family = {"abacus"}}};
};

TEST(ThirdTarget, IsFuzzedAndItsCampaignResumes) {
  const support::ScratchFolder folder;
  Abacus target;
  const CampaignResult first =
      run_campaign(target, {.folder = folder / "out", .seed = 1, .stop_after = 1});
  ASSERT_THAT(first.findings, SizeIs(1));
  const triage::StoredFinding& finding = first.findings[0];
  EXPECT_THAT(support::read_file(finding.repro()),
              testing::AllOf(HasSubstr(" % "), SizeIs(testing::Lt(60))));
  EXPECT_THAT(support::read_file(finding.folder / "report.md"), HasSubstr("nothing about PHP"));
  EXPECT_THAT(report_page(first.findings, {}), HasSubstr("on an abacus"));

  const CampaignResult second = run_campaign(target, {.folder = folder / "out", .runs = 0});
  EXPECT_EQ(second.status.total.programs, first.status.total.programs);
  EXPECT_EQ(second.findings[0].family.name, "abacus");
}

TEST(ThirdTarget, HasItsHitsReducedAndGrouped) {
  const support::ScratchFolder folder;
  Abacus target;
  triage::Pipeline pipeline({&target}, {.folder = folder / "out"});
  std::vector<triage::Disposition::Kind> kinds;
  for (const char* script :
       {"<?php $a = 1; echo $a % 2, 'more';", "<?php if (1) { $b = 7 % 3; }"}) {
    const harness::Judgement judgement = harness::Oracle(target, {}).judge({script});
    ASSERT_TRUE(judgement.diverges());
    triage::Hit hit(target, {.subject = {script}}, judgement, {});
    kinds.push_back(pipeline.process(hit).kind);
  }
  EXPECT_THAT(support::read_file(pipeline.findings().at(0).repro()),
              testing::Not(HasSubstr("more")));
  EXPECT_THAT(kinds, testing::ElementsAre(triage::Disposition::Kind::New,
                                          triage::Disposition::Kind::Repeat));
}

}  // namespace
}  // namespace offtrace::fuzz
