// The code in a phar is blamed and reduced like any other.
#include <gmock/gmock.h>

#include "tests/cli/small_application.h"

namespace offtrace::tests {
namespace {

using nlohmann::json;

// Between them, these load by an alias, by __DIR__ through `..`, and by a relative path.
constexpr std::string_view kPharMaker = R"php(<?php
function make($name, $format, $stub) {
    $phar = new Phar($name);
    $phar['src/lib.php'] = file_get_contents('lib.php');
    $phar['boot/other.php'] = '<?php function turns() { return (int) file_get_contents(Phar::running() . "/turns"); }';
    $phar['boot/load.php'] = '<?php require __DIR__ . "/../src/lib.php"; require "other.php";';
    $phar['index.php'] = '<?php require "boot/load.php"; ' . $GLOBALS['work'];
    $phar['turns'] = '300';
    if ($format == Phar::PHAR) $phar->compressFiles(Phar::GZ);
    $phar->setStub($stub);
}
$work = 'for ($sum = $turn = 0, $turns = turns(); $turn < $turns; $turn++) $sum += mix(); echo $sum;';
make('tool.phar', Phar::PHAR, "#!/usr/bin/env php\n<?php Phar::mapPhar('t'); require 'phar://t/index.php'; __HALT_COMPILER();");
make('usual.phar', Phar::PHAR, Phar::createDefaultStub());
make('lib.phar.tar', Phar::TAR, "<?php Phar::mapPhar('l'); require 'phar://l/boot/load.php'; __HALT_COMPILER();");
rename('tool.phar', 'tool');
file_put_contents('includes.php', "<?php require __DIR__ . '/lib.phar.tar'; $work");
file_put_contents('large.php', "<?php require 'phar://usual.phar/boot/load.php'; $work //" . str_repeat('.', 30000));
)php";

struct PharCase {
  const char* script;
  const char* phar;
};

class PharAsFile : public SmallApplicationTest {
 protected:
  void SetUp() override {
    SmallApplicationTest::SetUp();
    if (IsSkipped()) return;
    folder_.put("make.php", kPharMaker);
    const auto made = shell(php_85() + " -n -d phar.readonly=0 make.php && rm lib.php");
    ASSERT_TRUE(made.succeeded()) << made.output;
  }
};

class Phars : public PharAsFile, public testing::WithParamInterface<PharCase> {};

TEST_P(Phars, BlameNamesTheFunctionInside) {
  const json result = json_on_php("blame --out out", std::string("-- ") + GetParam().script);
  const std::string file = "phar://" + (folder_ / GetParam().phar / "src/lib.php").native();
  EXPECT_EQ(result["culprits"], json::array({{{"function", "mix"}, {"file", file}, {"line", 3}}}));
}

TEST_P(Phars, ReduceGivesOneSmallFile) {
  const json result = json_on_php("reduce --out out/a.php", std::string("-- ") + GetParam().script);
  EXPECT_THAT(result["files"], testing::ElementsAre("out/a.php"));
  EXPECT_LE(result["tokens_after"], 60);
  shell(std::string("rm ") + GetParam().phar);
  EXPECT_EQ(on_php("diff", "out/a.php").exit_code, 1);
}

TEST_F(PharAsFile, IsAnApplicationWithoutTheDashesToo) {
  EXPECT_EQ(on_php("reduce --out a.php", "tool").exit_code, 0);
  EXPECT_THAT(text_in("a.php"), testing::StartsWith("<?php\n"));
}

INSTANTIATE_TEST_SUITE_P(
    EachWayToLoad, Phars,
    testing::Values(PharCase{"tool", "tool"}, PharCase{"usual.phar", "usual.phar"},
                    PharCase{"includes.php", "lib.phar.tar"}, PharCase{"large.php", "usual.phar"}),
    [](const auto& each) { return support::replace_all(each.param.script, ".", "_"); });

}  // namespace
}  // namespace offtrace::tests
