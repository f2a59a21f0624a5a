// Applications that a plain replay of the culprit cannot reduce, and a soak of a real PHP.
#include "tests/cli/sites/site.h"

namespace offtrace::tests {
namespace {

using nlohmann::json;

class HardApplication : public SiteTest {
 protected:
  // The part that never matters makes it too large to be copied at once.
  static std::string library() {
    std::string code = "<?php\n";
    for (int index = 0; index < 300; ++index) {
      code += fmt::format(
          "function step{0}($text) {{ $text = md5($text . 'step {0}'); return strlen($text) > 40 ? "
          "strrev($text) : step{1}($text); }}\n",
          index, index + 1);
    }
    return code + "function step300($text) { return $text; }\n";
  }

  void expect_one_small_file() {
    REQUIRE_INSTALLED(php_82());
    const json result = json_of("reduce --modes tracing --out small.php --php " + php_82());
    EXPECT_EQ(result["files"], json::array({"small.php"})) << result;
    EXPECT_LT(result["tokens_after"], 130);
    EXPECT_LT(result["tests"], 1000);
    EXPECT_EQ(offtrace("diff small.php --php " + php_82()).exit_code, 1);
  }
};

TEST_F(HardApplication, IsReducedInItsOwnTreeIfACopyIsRight) {
  put_script("index.php",
             "if (basename((new ReflectionClass('Stock'))->getFileName()) == 'Stock.php') echo "
             "Stock::level();");
  expect_one_small_file();
  EXPECT_EQ(support::read_file(folder_ / "Stock.php"), kStock);
}

TEST_F(HardApplication, HasItsCulpritReplayedWithoutWhatItCalls) {
  folder_.put("library.php", library());
  folder_.put("plugin.php", R"(<?php function save() { global $store; $a = [1 => 0];
      for ($i = 0; $i < $store->rounds(); $i++) { $a += [0]; $b = $a[1] ?? 1; if (!($i == 22)) continue; return $store->put($b); } })");
  put_script("index.php", R"(require 'library.php'; require 'plugin.php';
      $store = new class { function rounds() { return 33; } function put($value) { echo step0($value); } };
      for ($j = 0; $j < 3; $j++) save();)");
  expect_one_small_file();
}

TEST_F(HardApplication, IsCutDownIfThereIsNoFunctionToReplay) {
  folder_.put("library.php", library());
  folder_.put("index.php", R"(<?php require 'library.php'; echo step0('a');
      $first = function () { $a = [1 => 0]; for ($i = 0; $i < 33; $i++) { $a += [0]; $b = $a[1] ?? 1; if (!($i == 22)) continue; return $b; } };
      for ($j = 0; $j < 3; $j++) $c = $first(); echo $c;)");
  expect_one_small_file();
}

TEST_F(HardApplication, HangsInASoakOnceItsBufferIsFull) {
  REQUIRE_INSTALLED(php_85() + "-cgi");
  folder_.put("index.php", R"(<?php
      function apply_all($name, $values) {
          $results = [];
          foreach ($values as $left) { foreach ($values as $right) $results[] = $name($left, $right); }
          return $results;
      }
      function total($a, $b) { return $a + $b; }
      function larger($a, $b) { return $a > $b ? $a : $b; }
      function label($a, $b) { return "$a-$b"; }
      echo implode(' ', apply_all($_GET['with'], [1, 2.5, 3, 4])), "\n";)");
  folder_.put("visit.txt", "/?with=total\n/?with=larger\n/?with=label\n");
  const json result = json_of(fmt::format(
      "diff --php {}-cgi --modes tracing --request-list visit.txt --soak 4m", php_85()));
  ASSERT_EQ(result["verdict"], "diverge") << result;
  EXPECT_THAT(result["ini"]["opcache.jit_buffer_size"].get<std::string>(), testing::EndsWith("K"));
  EXPECT_LT(result["soak"]["failure"]["steps"].size(), 10);
  EXPECT_EQ(result["soak"]["limits"][0]["limit"], 64 << 10);
  EXPECT_EQ(result["modes"]["tracing"], "wrong");
}

}  // namespace
}  // namespace offtrace::tests
