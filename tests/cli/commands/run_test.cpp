// `run` and `diff` on the built-in engine, above all with programs that go wrong.
#include <gmock/gmock.h>

#include <csignal>

#include "support/text.h"
#include "tests/cli/offtrace.h"
#include "tests/common/programs.h"

namespace offtrace::tests {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Run, PrintsWhatPhpWouldAndExitsAsItWould) {
  const support::ScratchFolder folder;
  const std::string path = folder.put("a b.php", "<?php\necho \"\\xff\", $x;\nexit(7);");
  const auto result = run_offtrace(folder, {"run", "a b.php"});
  EXPECT_EQ(result.output, "\xff\nWarning: Undefined variable $x in " + path + " on line 2\n");
  EXPECT_EQ(result.errors, "");
  EXPECT_EQ(result.exit_code, 7);
  EXPECT_EQ(run_shell(folder, "echo '<?php echo 6 * 7;' | \"$OFFTRACE\" run -").output, "42");
}

TEST(Run, StatisticsAndDumpsStayOutOfTheOutput) {
  const support::ScratchFolder folder;
  folder.put("a.php", kHotLoop);
  const auto result = run_offtrace(folder, {"run", "a.php", "--stats", "--dump", "bytecode"});
  EXPECT_EQ(result.output, "45250\n");
  EXPECT_THAT(result.errors, HasSubstr("$sum"));
  EXPECT_THAT(result.errors, HasSubstr("\nsteps: "));
  EXPECT_EQ(run_offtrace(folder, {"run", "a.php", "--dump", "bytecode,nothing"}).exit_code, 2);
  EXPECT_EQ(run_offtrace(folder, {"run", "a.php", "--mode", "function"}).exit_code, 2);
}

TEST(Run, OutputShowsBeforeAnEndlessLoopIsStopped) {
  const support::ScratchFolder folder;
  folder.put("a.php", "<?php echo 'a'; echo 'b'; while (true) {}");
  const auto result = run_offtrace(folder, {"run", "a.php", "--timeout", "1s"});
  EXPECT_EQ(result.output, "ab");
  EXPECT_EQ(result.errors, "offtrace: a.php: still running after 1 s (--timeout allows more)\n");
  EXPECT_EQ(result.exit_code, 3);
}

TEST(Run, EndsQuietlyWhenItsReaderLeaves) {
  const support::ScratchFolder folder;
  folder.put("a.php", "<?php while (true) echo \"y\\n\";");
  const auto result =
      run_shell(folder, "\"$OFFTRACE\" run a.php | head -n 1; exit ${PIPESTATUS[0]}");
  EXPECT_EQ(result.output + result.errors, "y\n");
  EXPECT_EQ(result.exit_code, 128 + SIGPIPE);
}

TEST(BadPrograms, GetOneMessageWithTheirLineAndTheRightStatus) {
  struct Case {
    std::string second_line;
    std::string message;
    int run_status;
    int diff_status;
  };
  const std::vector<Case> cases = {
      {"echo 1 2;", "syntax error", 255, 2},
      {"echo `ls`;", "unsupported", 3, 3},
      {"while (true) {}", "steps", 3, 3},
      {"for ($s = 'x'; ; ) $s .= $s;", "memory", 255, 3},
      {"function f() { f(); } f();", "limit", 255, 3},
  };
  const support::ScratchFolder folder;
  for (const Case& bad : cases) {
    SCOPED_TRACE(bad.second_line);
    folder.put("a.php", "<?php\n" + bad.second_line);
    folder.put("a.phpt", "--TEST--\nTitle\n--FILE--\n<?php\n" + bad.second_line);
    const auto run = run_offtrace(folder, {"run", "a.php", "--max-steps", "50000000"});
    EXPECT_EQ(run.exit_code, bad.run_status);
    EXPECT_THAT(run.errors, StartsWith("offtrace: a.php:2: "));
    EXPECT_THAT(run.errors, HasSubstr(bad.message));
    EXPECT_EQ(support::split_lines(run.output + run.errors).size(), 1);

    const auto diff =
        run_offtrace(folder, {"diff", "a.phpt", "--max-steps", "50000000", "--timeout", "5m"});
    EXPECT_EQ(diff.exit_code, bad.diff_status);
    EXPECT_THAT(diff.output, StartsWith("a.phpt:5: inconclusive: "));
    EXPECT_THAT(diff.output, HasSubstr(bad.message));
    EXPECT_EQ(support::split_lines(diff.output + diff.errors).size(), 1);
  }
}

// The fault makes the loop take some other value for a pointer.
TEST(Diff, ACrashInGeneratedCodeIsAFindingAndTheOtherFilesAreStillJudged) {
  const support::ScratchFolder folder;
  folder.put("crash.php", R"(<?php // offtrace: hot_loop=2 registers=5
      function extend($text) { $text .= 0; 0 . $text; }
      for ($i = 0; $i < 5; $i++) { $list[$i + 1] = 0; extend(0); echo 0; })");
  folder.put("last.php", "<?php echo 1;");
  const auto result = run_offtrace(folder, {"diff", "crash.php", "last.php", "--jobs", "1",
                                            "--checkers", "off", "--fault", "evicted-invariant"});
  EXPECT_EQ(result.exit_code, 1) << result.errors;
  EXPECT_THAT(result.output, HasSubstr("diverge (crash) on the built-in engine, in tracing"));
  EXPECT_THAT(result.output, HasSubstr("last.php: agree"));
  EXPECT_THAT(result.output, HasSubstr("\n2 files: "));
}

TEST(Diff, GoesOnPastAnUnreadableFile) {
  const support::ScratchFolder folder;
  folder.put("tests/a.php", kHotLoop);
  folder.put("tests/deep/b.PHP", "<?php echo 1;");
  const auto result = run_offtrace(folder, {"diff", "gone.php", "tests"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_EQ(result.errors, "offtrace: cannot read gone.php: No such file or directory\n");
  EXPECT_THAT(result.output, HasSubstr("tests/deep/b.PHP: agree (but no JIT code ran)\n"));
  EXPECT_THAT(result.output,
              HasSubstr("3 files: 2 agree, 0 diverge, 0 inconclusive, 1 unreadable"));
}

}  // namespace
}  // namespace offtrace::tests
