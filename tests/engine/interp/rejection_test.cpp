// What PHP rejects is rejected in PHP's words, and what the engine lacks is refused by name.
#include <gmock/gmock.h>

#include "support/files.h"
#include "support/text.h"
#include "tests/engine/interp/script.h"

namespace offtrace::interp {
namespace {

// In the form that rejected_programs.txt has.
std::string abridged(std::string output) {
  for (const char* noise :
       {"\nStack trace:\n#0 {main}", " in program.php on line 1", " in program.php:1\n  thrown"}) {
    output = support::replace_all(output, noise, "");
  }
  std::string text;
  for (const std::string_view line : support::split_lines(output)) {
    if (!line.empty()) text += fmt::format("> {}\n", line);
  }
  return text;
}

TEST(Rejection, UsesPhpsWords) {
  const std::string table =
      support::read_file(OFFTRACE_SOURCE_DIR "/tests/engine/interp/rejected_programs.txt");
  std::vector<std::pair<std::string, std::string>> cases;
  for (const std::string_view line : support::split_lines(table)) {
    if (line.starts_with('>')) {
      cases.back().second += fmt::format("{}\n", line);
    } else if (!line.empty() && !line.starts_with('#')) {
      cases.emplace_back(line, "");
    }
  }
  EXPECT_GT(cases.size(), 300U);
  for (const auto& [code, expected] : cases) {
    EXPECT_EQ(abridged(run_script(code).output), expected) << code;
  }
}

TEST(Refusal, NamesTheConstructAndItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"function f() { yield 1; }", "generators"},
      {"class A { function __destruct() {} }", "destructors"},
      {"enum E {}", "enums"},
      {"$$a = 1;", "variable variables"},
      {"$$a[0] = 1;", "variable variables"},
      {"echo $GLOBALS['a'];", "$GLOBALS"},
      {"eval('1;');", "eval"},
      {"$a?->b;", "nullsafe"},
      {"strlen(string: 'a');", "named arguments"},
      {"preg_match('/a/', 'a');", "preg_match()"},
      {"namespace A; preg_match('/a/', 'a');", "preg_match()"},
      {"function_exists('preg_match');", "preg_match()"},
      {"class A implements ArrayAccess {}", "ArrayAccess"},
      {"echo PHP_MAXPATHLEN;", "PHP_MAXPATHLEN"},
      {"$a = []; sort($a); $a = [2, 1]; sort($a, SORT_NATURAL);", "sort() with these flags"},
      {"set_error_handler(fn() => throw new Error()); $a .= 'x';", "handler that throws"},
      {"set_error_handler(fn() => throw new Error()); echo 1 / $a;", "handler that throws"},
      {"set_error_handler(fn() => throw new Error()); echo [];", "handler that throws"},
      {"$a = 1; set_error_handler(function () use (&$a) { $a = 5; }); $a += '1x';",
       "changes an operand"},
      {"$a = [[]]; set_error_handler(function () use (&$a) { $a = 5; }); $a[0][1] = $b;",
       "changes an operand"},
      {"(fn() => new Error())->__invoke();", "__invoke()"},
      {"call_user_func([function (&$a) {}, '__invoke'], 1);", "__invoke()"},
      {"class A { private $a = []; function __get($n) { return []; } } $a = new A(); $a->a++;",
       "no __set"},
      {"class A { public int $a; function __get($n) { return '1'; } } $a = new A(); unset($a->a); "
       "$a->a;",
       "type of its property"},
      {"class A { public $a; } for ($i = 0; $i < 20000; $i++) { $a = new A(); $a->a = $a; } "
       "var_dump($a);",
       "collected cycles"},
  };
  for (const auto& [code, construct] : cases) {
    const runtime::Stop stop = run_script(std::string("\n") + code).stop.value_or(runtime::Stop{});
    EXPECT_EQ(stop.reason, runtime::Stop::Reason::Unsupported) << code;
    EXPECT_THAT(stop.message, testing::HasSubstr(construct));
    EXPECT_EQ(stop.line, 2U) << code;
  }
}

}  // namespace
}  // namespace offtrace::interp
