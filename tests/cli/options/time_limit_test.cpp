// `reduce --time` stops, and says so.
#include <gmock/gmock.h>

#include "tests/cli/small_application.h"

namespace offtrace::tests {
namespace {

using testing::HasSubstr;

using TimeLimit = SmallApplicationTest;

TEST_F(TimeLimit, StopsAnApplicationInTheMiddleOfARun) {
  folder_.put("slow.php", "<?php require 'main.php'; for (;;);");
  const auto result = on_php("reduce --time 0.1s --timeout 100s --out s.php", "-- slow.php");
  EXPECT_LT(result.elapsed.count(), 30);
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_THAT(result.errors, HasSubstr("no progress: time ran out"));
}

TEST_F(TimeLimit, NeverGivesAGrownProgramAndGoesOn) {
  // On a busy machine, the shortest limit does not last until there is a first result.
  support::ProcessResult cut;
  for (double seconds = 0.01; seconds < 20 && !exists(folder_ / "s.php"); ++seconds)
    cut = on_php(fmt::format("reduce --time {}s --out s.php", seconds), "-- main.php");
  EXPECT_THAT(cut.errors, HasSubstr("time ran out"));
  EXPECT_LT(text_in("s.php").size(), text_in("whole.php").size());
  const nlohmann::json whole = json_on_php("reduce --time 5m --out s.php", "-- main.php");
  EXPECT_EQ(whole["ran_out_of_time"], false);
  EXPECT_LT(whole["tokens_after"], whole["tokens_before"]);
  EXPECT_EQ(shell("ls s.*").output, "s.php\n");
}

TEST_F(TimeLimit, KeepsTheBestSoFarOfASlowTest) {
  folder_.put("a.php", "<?php one(); two(); keep(1, 2); last();");
  // It is slow on its input, so that it is given long, and stalls once something has gone.
  folder_.put("test.sh",
              "[ -e $HOME/b.php ] || sleep 1\n"
              "grep -qs last $HOME/b.php || [ ! -e $HOME/b.php ] || sleep 60\ngrep -q keep a.php");
  const auto result = shell(
      R"(HOME=$PWD "$OFFTRACE" reduce a.php --out b.php -j1 --time 3s --json --test "sh $PWD/test.sh")");
  EXPECT_LT(result.elapsed.count(), 10);
  EXPECT_EQ(nlohmann::json::parse(result.output)["ran_out_of_time"], true);
  EXPECT_THAT(result.errors, HasSubstr("time ran out, and this is the best so far"));
  EXPECT_THAT(text_in("b.php"), testing::AllOf(HasSubstr("keep"), testing::Not(HasSubstr("last"))));
}

}  // namespace
}  // namespace offtrace::tests
