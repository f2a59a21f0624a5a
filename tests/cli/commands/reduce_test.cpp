// offtrace reduce and offtrace fmt, as a user runs them.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/cli/offtrace.h"
#include "tests/common/real_php.h"

namespace offtrace::tests {
namespace {

using support::read_file;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kBody = "$a = 1;\r\necho 'caf\xE9', $a;\r\nkeep($a + 2);\r\n";

class Reduce : public testing::Test {
 protected:
  support::ProcessResult reduce(const std::string& input, const std::string& out,
                                const std::string& test) {
    return run_offtrace(folder_, {"reduce", input, "--out", out, "--test", test, "--json"});
  }

  support::ScratchFolder folder_;
};

TEST_F(Reduce, TakesFilesAsPeopleSaveThem) {
  for (const std::string start : {"<?php\r\n", "\xEF\xBB\xBF<?PHP ", "#!/usr/bin/php\n<?php\n"}) {
    const std::string source = start + std::string(kBody) + "?>\r\n";
    folder_.put("my bug.php", source);
    const auto result = reduce("my bug.php", "my small.php", "grep -q keep 'my bug.php'");
    ASSERT_EQ(result.exit_code, 0) << result.errors;
    EXPECT_EQ(read_file(folder_ / "my small.php"), "<?php\nkeep();\n");
    EXPECT_EQ(read_file(folder_ / "my bug.php"), source);
    EXPECT_EQ(nlohmann::json::parse(result.output).at("tokens_after"), 4);
  }
}

TEST_F(Reduce, GivesAPhptForAPhpt) {
  folder_.put("a.phpt", "--TEST--\nMine\n--FILE--\n<?php f(); keep();\n--EXPECT--\nx\n");
  ASSERT_EQ(reduce("a.phpt", "b.phpt", "grep -q keep a.phpt").exit_code, 0);
  EXPECT_EQ(read_file(folder_ / "b.phpt"),
            "--TEST--\nMine\n--FILE--\n<?php\nkeep();\n--EXPECT--\nx\n");
}

TEST_F(Reduce, SaysWhyItCannotStart) {
  folder_.put("a.php", "<?php echo 1;");
  folder_.put("deep.php", "<?php echo " + std::string(100'000, '(') + "1;");
  const auto expect = [](const support::ProcessResult& result, int status, const char* words) {
    EXPECT_EQ(result.exit_code, status);
    EXPECT_THAT(result.errors, HasSubstr(words));
  };
  expect(reduce("a.php", "a.php", "true"), 2, "is the input");
  expect(reduce("a.php", "b.php", "false"), 3, "exits with 1 on the input itself");
  expect(reduce("a.php", "b.php", "./missing.sh"), 2, "missing.sh");
  expect(reduce("deep.php", "b.php", "true"), 2, "deep.php:1: ");
  expect(run_offtrace(folder_, {"reduce", "a.php", "--out", "b.php"}), 3, "every mode agrees");
}

TEST_F(Reduce, KeepsTheBestSoFarWhenInterrupted) {
  folder_.put("a.php", "<?php one(); two(); keep(1, 2); last();");
  // The script stalls once something has been deleted and saved.
  folder_.put(
      "test.sh",
      "[ ! -e $HOME/b.php ] || grep -q last $HOME/b.php || { touch $HOME/stalled; sleep 60; }\n"
      "grep -q keep a.php");
  const auto result = run_shell(folder_, R"(
      set -m; HOME=$PWD "$OFFTRACE" reduce a.php --out b.php --jobs 1 --test "sh $PWD/test.sh" &
      until [ -e stalled ] || ! kill -0 $!; do sleep 0.02; done; kill -INT $!; wait $!)");
  EXPECT_THAT(result.errors, HasSubstr("the best result so far is in b.php"));
  EXPECT_THAT(read_file(folder_ / "b.php"),
              testing::AllOf(HasSubstr("keep"), Not(HasSubstr("last"))));
}

TEST_F(Reduce, ShrinksABugOfRealPhp) {
  REQUIRE_INSTALLED(php_85());
  folder_.put("a.php", R"(<?php
      function unused($n) { return $n * 2; }
      function flip() { $c = 0.0; $n = 7; for ($i = 0; $i < 3; ++$i) { $c *= -2; $n++; } return $c; }
      echo md5(serialize(flip())), unused(4);)");
  const auto result =
      run_offtrace(folder_, {"reduce", "a.php", "--out", "b.php", "--php", php_85(), "--json"});
  ASSERT_EQ(result.exit_code, 0) << result.errors;
  const nlohmann::json report = nlohmann::json::parse(result.output);
  EXPECT_LE(report.at("tokens_after"), 50);
  std::string settings;
  for (const auto& [name, value] : report.at("ini").items()) {
    settings += " -d " + name + "=" + value.get<std::string>();
  }
  EXPECT_NE(run_shell(folder_, php_85() + " -n" + settings + " b.php").output,
            run_shell(folder_, php_85() + " -n b.php").output);
}

TEST(Fmt, PrintsConventionalStyleOrNamesTheError) {
  const support::ScratchFolder folder;
  folder.put("a.php", "<?PHP IF($a):/* why */f( 1,2 );ENDIF?>");
  folder.put("b.php", "<?php\n\nf(;");
  EXPECT_EQ(run_offtrace(folder, {"fmt", "--bare", "a.php"}).output,
            "<?php\nif ($a) {\n    f(1, 2);\n}\n");
  EXPECT_THAT(run_offtrace(folder, {"fmt", "a.php"}).output, HasSubstr("/* why */"));
  const auto refused = run_offtrace(folder, {"fmt", "b.php"});
  EXPECT_EQ(refused.exit_code, 2);
  EXPECT_THAT(refused.errors, HasSubstr("b.php:3: "));
}

}  // namespace
}  // namespace offtrace::tests
