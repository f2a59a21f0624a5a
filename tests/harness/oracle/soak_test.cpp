#include "harness/oracle/soak.h"

#include <gtest/gtest.h>

#include "support/files.h"

namespace offtrace::harness {
namespace {

using Steps = std::vector<WebRequest>;

// A web server of two files, whose bug a test makes up.
class AgeingServer final : public Target, private TargetProfile {
 public:
  using Bug = std::function<Outcome(const Steps&, const Ini&)>;

  AgeingServer(const support::ScratchFolder& folder, Bug bug)
      : TargetProfile({.is_web_server = true}),
        files_(folder.put("index.php", "").native() + '\0' + folder.put("lib.php", "").native()),
        bug_(std::move(bug)) {}

  const TargetProfile& profile() const override { return *this; }
  std::unique_ptr<Target> clone() const override { return std::make_unique<AgeingServer>(*this); }

  Outcome run(const Subject& subject, const Configuration& configuration,
              const RunOptions& /*options*/) override {
    Outcome outcome = configuration.mode == Mode::Interpreter
                          ? Outcome()
                          : bug_(subject.web_requests, configuration.ini);
    outcome.notes = files_;
    outcome.elapsed = support::Seconds(0.001);
    return outcome;
  }

 private:
  Configuration aged(Configuration row, const Demand& /*demand*/,
                     std::uint64_t seed) const override {
    row.ini = {{"buffer", std::to_string(seed % 8)}, {"heat", "1"}};
    return row;
  }

  std::string files_;
  Bug bug_;
};

class Soak : public testing::Test {
 protected:
  SoakReport soak_with(AgeingServer::Bug bug, double seconds) {
    AgeingServer server(folder_, std::move(bug));
    Oracle oracle(server, {});
    subject_.script = "<?php";
    subject_.place = {folder_.path(), "index.php"};
    subject_.web_requests = {{"GET", "/a"}, {"GET", "/b"}, {"GET", "/c"}};
    subject_.workers = 4;
    judgement_ = oracle.judge(subject_);
    EXPECT_EQ(judgement_.verdict, Verdict::Agree);
    return soak(server, {}, subject_, judgement_, support::Seconds(seconds), {});
  }

  support::ScratchFolder folder_;
  Subject subject_;
  Judgement judgement_;
};

TEST_F(Soak, ShrinksAFailureToTheRequestsEventsAndSettingsThatItNeeds) {
  const auto meets_stale_code = [](const Steps& steps, const Ini& ini) {
    const std::array<std::string, 3> needed = {"GET /b", "touch lib.php", "GET /a"};
    std::size_t met = 0;
    for (const WebRequest& step : steps) {
      if (met < needed.size() && step.event() == Event::Reset) met = 0;
      if (met < needed.size() && step.heading() == needed.at(met)) ++met;
    }
    return Outcome{.output =
                       met == needed.size() && ini.contains("buffer") && ini.at("buffer") == "3"
                           ? "wrong"
                           : ""};
  };
  EXPECT_TRUE(soak_with(meets_stale_code, 60).has_failed);
  ASSERT_TRUE(judgement_.diverges());
  EXPECT_EQ(text_of(subject_.web_requests), "GET /b\ntouch lib.php\nGET /a\n");
  EXPECT_EQ(judgement_.failing().configuration.ini, (Ini{{"buffer", "3"}}));
  EXPECT_EQ(subject_.workers, 1);
}

TEST_F(Soak, LeavesAHealthyServerAsItIs) {
  const SoakReport report = soak_with([](const Steps&, const Ini&) { return Outcome(); }, 0.1);
  EXPECT_EQ(judgement_.verdict, Verdict::Agree);
  EXPECT_EQ(subject_.web_requests.size(), 3);
  EXPECT_GE(report.requests, 9);
}

TEST_F(Soak, DoesNotAgreeIfItsRunsCouldNotBeJudged) {
  soak_with([](const Steps&,
               const Ini& ini) { return Outcome{ini.empty() ? End::Finished : End::Unavailable}; },
            0.01);
  EXPECT_EQ(judgement_.verdict, Verdict::Inconclusive);
}

}  // namespace
}  // namespace offtrace::harness
