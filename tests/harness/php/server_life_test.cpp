// What a fork server's child can do besides one plain request.
#include <gmock/gmock.h>

#include <numeric>

#include "harness/php/php_target.h"
#include "tests/common/programs.h"
#include "tests/common/real_php.h"

namespace offtrace::harness::php {
namespace {

using testing::HasSubstr;

class ForkedPhp : public testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_INSTALLED(tests::php_85());
    php_ = open({.path = tests::php_85()});
    tracing_ = first_in_mode(php_->profile().matrix({}), Mode::Tracing).value();
  }

  // Only a forked run can be patched.
  Outcome run_forked(const Subject& subject) {
    const Edge last = php_->instrumentation()->edges().back();
    return php_->instrumentation()->run_without({&last, 1}, subject, tracing_, {});
  }

  std::unique_ptr<Target> php_;
  Configuration tracing_;
};

TEST_F(ForkedPhp, MakesSeveralRequestsAsAProcessDoes) {
  Subject subject = {"<?php echo opcache_get_status()['opcache_statistics']['hits'], ' hits';"};
  subject.requests = 3;
  const Outcome fresh = php_->run(subject, tracing_, {.fresh_process = true});
  EXPECT_THAT(fresh.output, HasSubstr("2 hits"));
  // A child that has been patched is retired, so the two sorts of run come one after the other.
  for (int run = 0; run < 15; ++run) EXPECT_EQ(run_forked(subject).output, fresh.output);
  for (int run = 0; run < 15; ++run)
    EXPECT_EQ(php_->run(subject, tracing_, {}).output, fresh.output);
}

TEST_F(ForkedPhp, PreloadsEachSubjectsOwnFiles) {
  Subject subject = {"<?php echo word();",
                     {{"opcache.preload", "preload.inc"}, {"opcache.preload_user", "root"}}};
  for (const std::string word : {"one", "two", "one"}) {
    subject.files["preload.inc"] = "<?php function word() { return '" + word + "'; }";
    EXPECT_EQ(run_forked(subject).output, word);
  }
}

TEST_F(ForkedPhp, TakesLateSettingsForOneRun) {
  const Subject subject = {
      std::string(tests::kHotLoop) +
      "echo ' ', ini_get('opcache.jit'), ' ', ini_get('opcache.optimization_level');"};
  Configuration changed = tracing_;
  changed.ini.insert_or_assign("opcache.jit", "1054");
  changed.ini.insert({{"opcache.optimization_level", "0x1"}, {"opcache.jit_max_root_traces", "1"}});
  for (int run = 0; run < 8; ++run) {
    const Outcome late = php_->run(subject, changed, {.sets_late = true});
    EXPECT_THAT(late.output, testing::EndsWith(" 1054 0x1"));
    EXPECT_EQ(late.jit.root_traces, 0U);
    EXPECT_GT(php_->run(subject, tracing_, {.sets_late = true}).jit.root_traces, 0U);
  }
}

// A release build does not collect cycles as it ends, so this one is a leak in every mode.
TEST_F(ForkedPhp, ReportsALeakOnlyWhenAskedAndWhenThereIsOne) {
  Subject leaking = {"<?php $cycle = [[1]]; $cycle[] = &$cycle;"};
  Subject sound = {std::string(tests::kHotLoop) + "$kept = [new stdClass(), str_repeat('a', 9)];"};
  EXPECT_EQ(php_->run(leaking, tracing_, {}).end, End::Finished);
  leaking.environment = sound.environment = php_->info().to_find_leaks;
  for (const bool afresh : {false, true}) {
    EXPECT_THAT(php_->run(leaking, tracing_, {.fresh_process = afresh}).message,
                HasSubstr("memory leak"));
    EXPECT_EQ(php_->run(sound, tracing_, {.fresh_process = afresh}).end, End::Finished);
  }
}

TEST_F(ForkedPhp, ReachesBreakpointsInsideASignalHandler) {
  Blocks all;
  for (const Piece& piece : php_->instrumentation()->pieces())
    all.resize(all.size() + piece.blocks);
  std::iota(all.begin(), all.end(), 0);
  const Outcome outcome = php_->run({R"(<?php pcntl_async_signals(true);
      pcntl_signal(SIGUSR1, function () { for ($i = 0; $i < 500; $i++) {} echo $i; });
      posix_kill(getmypid(), SIGUSR1);)"},
                                    tracing_, {.limits = kGenerousLimits, .blocks = all});
  EXPECT_EQ(outcome.output, "500");
  EXPECT_GT(outcome.jit.root_traces, 0U);
}

}  // namespace
}  // namespace offtrace::harness::php
