// `reduce` and `blame` replace and remove only what offtrace wrote.
#include <gmock/gmock.h>

#include "tests/cli/small_application.h"

namespace offtrace::tests {
namespace {

using testing::HasSubstr;

using OwnFiles = SmallApplicationTest;

TEST_F(OwnFiles, ReduceRefusesEveryNameThatIsTheUsers) {
  for (const auto& [mine, out, input] :
       std::vector<std::array<std::string, 3>>{{"lib.php", "lib.php", "main.php"},
                                               {"lib.php", "lib.php", "main.php --test true"},
                                               {"a.php", "a.php", "whole.php"},
                                               {"b.phpt", "b.phpt", "whole.php"},
                                               {"c.php", "c.php", "-- main.php"},
                                               {"d.2.inc", "d.php", "-- main.php"},
                                               {"e.test.phpt", "e.php", "-- main.php"},
                                               {"f.main.php", "f.phpt", "-- main.php"},
                                               {"g.php.resume", "g.php", "-- main.php"},
                                               {"linked.php", "link.php", "whole.php"}}) {
    folder_.put(mine, kLibrary);
    shell("ln -s linked.php link.php");
    const auto result = on_php("reduce --out " + out, input);
    EXPECT_EQ(result.exit_code, 2) << mine;
    EXPECT_THAT(result.errors, HasSubstr(mine == "linked.php" ? out : mine));
    EXPECT_EQ(text_in(mine), kLibrary) << mine;
  }
}

TEST_F(OwnFiles, AResultIsReplacedUntilTheUserEditsIt) {
  folder_.put("small.9.inc", kLibrary);
  for (const char* input : {"-- main.php", "-- main.php", "whole.php"})
    ASSERT_EQ(on_php("reduce --out small.php", input).exit_code, 0) << input;
  EXPECT_EQ(shell("ls small*").output, "small.9.inc\nsmall.php\n");
  const std::string edited = text_in("small.php") + "// Needs a loop.\n";
  folder_.put("small.php", edited);
  EXPECT_THAT(on_php("reduce --out small.php", "whole.php").errors, HasSubstr("has been edited"));
  EXPECT_EQ(text_in("small.php"), edited);
}

TEST_F(OwnFiles, AResultThatTheInputIncludesIsNotReplaced) {
  ASSERT_EQ(on_php("reduce --out small.php", "whole.php").exit_code, 0);
  const std::string small = text_in("small.php");
  folder_.put("outer.php", "<?php require 'small.php';");
  EXPECT_THAT(on_php("reduce --out small.php", "outer.php").errors,
              HasSubstr("which the input loads"));
  EXPECT_EQ(text_in("small.php"), small);
}

TEST_F(OwnFiles, BlameKeepsTheListsThatAreThere) {
  folder_.put("out/blacklist.txt", "/srv/mine.php\n");
  folder_.put("out/keep-from-jit.php", kLibrary);
  for (int run = 0; run < 2; ++run)
    EXPECT_THAT(on_php("blame --out out", "-- main.php").output, HasSubstr("out/blacklist-2.txt"));
  EXPECT_EQ(text_in("out/blacklist.txt"), "/srv/mine.php\n");
  EXPECT_EQ(text_in("out/keep-from-jit.php"), kLibrary);
}

TEST_F(OwnFiles, BlameKeepsAFileThatIsNoCheckpointEvenIfItSkipsItsInput) {
  folder_.put("out/blame.resume", "notes");
  folder_.put("a.phpt", "--TEST--\na\n--SKIPIF--\nskip\n--FILE--\n<?php\n--EXPECT--\n");
  EXPECT_EQ(on_php("blame --out out", "a.phpt").exit_code, 2);
  EXPECT_EQ(text_in("out/blame.resume"), "notes");
}

}  // namespace
}  // namespace offtrace::tests
