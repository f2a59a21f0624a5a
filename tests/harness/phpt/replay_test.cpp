// The two things that a corpus entry states: its expected output, and its marks.
#include <gmock/gmock.h>

#include "engine/runtime/faults.h"
#include "harness/phpt/expectation.h"
#include "harness/phpt/marks.h"
#include "support/files.h"

namespace offtrace::harness {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Phpt test_with(const std::string& sections) {
  return Phpt::parse("--TEST--\nt\n--FILE--\n" + sections, "t.phpt");
}

Marks marks_of(const std::string& description) {
  Marks marks;
  marks.add_from(test_with("--DESCRIPTION--\n" + description));
  return marks;
}

TargetInfo php(int version_id) {
  return {.family = Family::php(), .version_id = version_id};
}

const TargetInfo kBuiltIn{.family = Family::built_in(), .version_id = 80500};

TEST(Expectation, MatchesAsPhpSrcsRunnerDoes) {
  struct Case {
    std::string sections;
    std::string met_by;
    std::string missed_by;
  };
  const std::vector<Case> cases = {
      {"--EXPECT--\na\nb", "\n a\r\nb \n", "a \nb"},
      {"--EXPECT--\n%d", "%d", "1"},
      {"--EXPECT--\n", "\n", "0"},
      {"--EXPECTF--\nin %s on line %d", "in a b.php on line 12", "in a\nb on line 12"},
      {"--EXPECTF--\n[%S] %i %x %c%e", "[] -1 fF ?/", "[] -1 fG ?/"},
      {"--EXPECTF--\n%f %f %f", "1 -.5 1.5E+25", "1 . 2"},
      {"--EXPECTF--\na%Ab%wc%ad", "ab \n c\n\nd", "abcd"},
      {"--EXPECTF--\n(a+)%r[0-9]{2}|x%r 50%", "(a+)42 50%", "aa42 50%"},
      {"--EXPECTF--\na%0\xff%r", std::string("a\0\xff%r", 5), "a\xff%r"},
      {"--EXPECTREGEX--\na|b+", "bb", "ab"},
      {"--EXPECTF--\n%aend", std::string(300'000, 'x') + "end", "end"},
  };
  for (const Case& each : cases) {
    const Expectation expectation(test_with(each.sections));
    EXPECT_TRUE(expectation.is_met_by(each.met_by)) << each.sections;
    EXPECT_FALSE(expectation.is_met_by(each.missed_by)) << each.sections;
  }
}

TEST(Expectation, IsMetByTheOutputThatItWasMadeFrom) {
  for (const char* output : {"100% in program.php:3\n--FILE--\n%r%s", "a\r\nb\r", "--EXPECT--"}) {
    Phpt test = test_with("");
    test.set_expected_output(output);
    EXPECT_TRUE(Expectation(Phpt::parse(test.text(), "t")).is_met_by(output)) << test.text();
  }
}

TEST(Expectation, ShowsTheFirstLineThatIsWrong) {
  const Expectation expectation(test_with("--EXPECTF--\nint(%d)\ntrue"));
  EXPECT_EQ(expectation.describe_miss("int(4)\nfalse"),
            R"(line 2 of the output is "false", not "true")");
  EXPECT_EQ(expectation.describe_miss("int(4)"), R"(line 2 of the output is the end, not "true")");
}

TEST(Expectation, MustBeThereOnceAndWellFormed) {
  for (const char* sections : {"", "--EXPECT--\n--EXPECTF--\n", "--EXPECTF--\n%r(%r"}) {
    EXPECT_THROW(Expectation(test_with(sections)), support::Error) << sections;
  }
}

TEST(Marks, NameVersionsAndRangesOfThem) {
  const std::vector<std::tuple<std::string, int, bool>> cases = {
      {"php", 80100, true},          {"php 8", 80509, true},
      {"php 8.5", 80509, true},      {"php 8.5", 80499, false},
      {"php 8.5.9", 80509, true},    {"php 8.5.9", 80510, false},
      {"php 8.2..8.4", 80417, true}, {"php 8.2..8.4", 80500, false},
      {"php 8.5.4..", 90000, true},  {"php 8.5.4..", 80503, false},
      {"php ..8.1", 80133, true},    {"PHP 8.1 , php 8.3  # not 8.2, yet", 80300, true},
      {"built-in", 80500, false},
  };
  for (const auto& [list, version, holds] : cases) {
    const Marks marks = marks_of("Prose: more prose.\r\n  Known-Failure: " + list + "\r");
    EXPECT_EQ(marks.known_to_fail(php(version)), holds) << list << " on " << version;
    EXPECT_FALSE(marks.skips(php(version)));
  }
}

TEST(Marks, TellTheBuiltInEngineAndItsFaultsFromPhp) {
  TargetInfo faulty = kBuiltIn;
  faulty.faults.add(runtime::Fault::StaleFlags);
  const Marks marks = marks_of("known-failure: php 8.5, fault stale-flags\nexpected-on: php 8.5");
  EXPECT_TRUE(marks.known_to_fail(faulty));
  EXPECT_FALSE(marks.known_to_fail(kBuiltIn));
  EXPECT_TRUE(marks.expectation_binds(kBuiltIn));
  EXPECT_FALSE(marks.expectation_binds(php(80229)));
}

TEST(Marks, AMalformedOneIsRefused) {
  for (const std::string line :
       {"known-failure:", "known-failure: 8.5", "known-failure: php 8.x", "skip: php 8.",
        "skip: php 8.5.9.1", "skip: php 8.5..8.2", "skip: php 8.1,", "skip: php 8.1-8.2",
        "skip: fault none", "expected-on: built-in"}) {
    EXPECT_THAT([&] { marks_of(line); }, ThrowsMessage<support::Error>(HasSubstr(line)));
  }
}

TEST(Marks, OfAFolderHoldForAllBelowIt) {
  const support::ScratchFolder folder;
  folder.put("a/offtrace-marks.txt", "# Why.\n\nskip: php ..8.4\n");
  folder.put("b/offtrace-marks.txt", "skipp: php\n");
  Marks marks;
  marks.add_from_folders_above(folder / "beside.phpt");
  EXPECT_FALSE(marks.skips(php(80229)));
  marks.add_from_folders_above(folder / "a/deep/t.phpt");
  EXPECT_TRUE(marks.skips(php(80229)));
  EXPECT_THAT([&] { marks.add_from_folders_above(folder / "b/t.phpt"); },
              ThrowsMessage<support::Error>(HasSubstr("marks.txt: 'skipp: php' is not a mark")));
}

}  // namespace
}  // namespace offtrace::harness
