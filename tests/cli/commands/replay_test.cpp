// `replay`: each status, its exit status, and the JUnit file.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/cli/offtrace.h"
#include "tests/common/programs.h"
#include "tests/common/real_php.h"

namespace offtrace::tests {
namespace {

using testing::HasSubstr;

class Replay : public testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_INSTALLED(php_85());
    REQUIRE_INSTALLED("/usr/bin/xmllint");
    put("hot", "", kHotLoop, "45250");
  }

  void put(const std::string& name, std::string_view sections, std::string_view program,
           std::string_view expected) const {
    folder.put("corpus/" + name + ".phpt",
               fmt::format("--TEST--\nt\n{}\n--FILE--\n{}\n--EXPECTF--\n{}\n", sections, program,
                           expected));
  }
  support::ProcessResult replay(const std::string& options = "") const {
    return run_shell(folder, fmt::format("\"$OFFTRACE\" replay corpus --junit r.xml --php '{}' {}",
                                         php_85(), options));
  }
  std::string junit(const std::string& xpath) const {
    const auto result = run_shell(folder, fmt::format("xmllint --xpath 'string({})' r.xml", xpath));
    return result.output + result.errors;
  }

  support::ScratchFolder folder;
};

TEST_F(Replay, AMiscompileIsARegressionUnlessItIsMarkedForThisVersion) {
  put("bug", "--DESCRIPTION--\nknown-failure: php 8.4", kShadowedProperty, "800");
  const auto unmarked = replay();
  EXPECT_EQ(unmarked.exit_code, 1);
  EXPECT_THAT(unmarked.output, HasSubstr("corpus/bug.phpt: regressed: output in tracing"));
  EXPECT_THAT(junit("//failure"), HasSubstr("interpreter  800"));

  put("bug", "--DESCRIPTION--\nknown-failure: php 8.5.9", kShadowedProperty, "800");
  const auto marked = replay("--strict");
  EXPECT_EQ(marked.exit_code, 0);
  EXPECT_THAT(marked.output, HasSubstr("On PHP 8.5.9: 1 passed, 0 regressed, 1 known failure\n"));
  EXPECT_EQ(junit("//testsuite/@skipped"), "1\n");
}

TEST_F(Replay, AKnownFailureThatPassesIsNowFixed) {
  put("old", "--DESCRIPTION--\nknown-failure: php", kHotLoop, "%d");
  const auto lenient = replay();
  EXPECT_EQ(lenient.exit_code, 0);
  EXPECT_THAT(lenient.output, HasSubstr("corpus/old.phpt: now fixed\n"));
  EXPECT_EQ(replay("--strict").exit_code, 1);
  EXPECT_EQ(junit("//failure/@message"), "now fixed\n");
}

TEST_F(Replay, ModesThatAgreeOnAnUnexpectedOutputRegress) {
  put("a&b", "", R"(<?php echo "<]]>\"\1\xff\u{FFFF}";)", "right");
  EXPECT_EQ(replay().exit_code, 1);
  EXPECT_EQ(junit("//testcase[failure]/@name"), "corpus/a&b.phpt\n");
  EXPECT_THAT(junit("//failure/@message"), HasSubstr(R"(<]]>"\x01\xFF\xEF\xBF\xBF", not "right")"));

  folder.put("corpus/offtrace-marks.txt", "expected-on: php 8.1");
  EXPECT_EQ(replay().exit_code, 0);
  put("bug", "", kShadowedProperty, "800");
  EXPECT_EQ(replay().exit_code, 1);
}

TEST_F(Replay, HonoursATestsOwnConditionsAndPatterns) {
  put("clock", "", "<?php echo hrtime(true);", "%d");
  put("syntax", "", "<?php echo 1 2;", "Parse error: %s");
  put("wanted", "--EXTENSIONS--\nopcache\nstandard\n--SKIPIF--\n<?php ?>", "<?php echo 1;", "1");
  put("extension", "--EXTENSIONS--\nno_such", "", "1");
  put("skipif", "--SKIPIF--\n<?php die('skip not today');", "", "1");
  const auto result = replay();
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.output, HasSubstr("4 passed, 0 regressed, 2 skipped\n"));
}

TEST_F(Replay, NeverPassesWithoutHavingTestedAJit) {
  const auto switched_off = replay("-d opcache.jit=off");
  EXPECT_EQ(switched_off.exit_code, 3);
  EXPECT_THAT(junit("//error/@message"), HasSubstr("the JIT stays off"));

  put("hot", "--DESCRIPTION--\nskip: php", kHotLoop, "45250");
  EXPECT_EQ(replay().exit_code, 3);
  EXPECT_THAT(junit("//error/@message"), HasSubstr("no entry ran JIT code"));

  std::filesystem::remove(folder / "corpus/hot.phpt");
  EXPECT_EQ(replay().exit_code, 2);
  EXPECT_EQ(junit("//error/@message"), "did not finish\n");
}

TEST_F(Replay, AnEntryThatCannotBeJudgedIsNoPassEvenIfMarked) {
  put("endless", "--DESCRIPTION--\nknown-failure: php", "<?php for (;;) echo 1;", "1");
  EXPECT_EQ(replay("--timeout 1s").exit_code, 3);
  put("endless", "--DESCRIPTION--\nknown-failure: 8.5", "", "");
  const auto malformed = replay();
  EXPECT_EQ(malformed.exit_code, 2);
  EXPECT_THAT(malformed.errors, HasSubstr("corpus/endless.phpt: in the mark 'known-failure: 8.5'"));
}

TEST_F(Replay, NeverWritesItsReportOverAnEntry) {
  const auto result = run_offtrace(folder, {"replay", "--junit", "corpus/hot.phpt", "corpus"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(support::read_file(folder / "corpus/hot.phpt"), HasSubstr("45250"));
}

}  // namespace
}  // namespace offtrace::tests
