// Seeded comparisons of the interpreter with real PHP: operators, places and every builtin, over
// awkward values. OFFTRACE_ROUNDS=N runs N times as many cases.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "engine/runtime/library/library.h"
#include "harness/builtin/execute.h"
#include "support/files.h"
#include "support/process.h"
#include "support/random.h"
#include "support/text.h"
#include "tests/common/real_php.h"

namespace offtrace::harness::builtin {
namespace {

using runtime::TypeHint;
using support::Random;
using Pool = std::vector<std::string>;

// Each line of `text`, split at " ; ".
Pool pool(std::string_view text) {
  const std::string lines = support::replace_all(text, " ; ", "\n");
  Pool items;
  for (const std::string_view line : support::split_lines(lines)) {
    if (!support::trim(line).empty()) items.emplace_back(support::trim(line));
  }
  return items;
}

const Pool kInts = pool(R"(
  0 ; 0 ; 1 ; 1 ; 1 ; 2 ; 2 ; 3 ; 4 ; 5 ; 10 ; -1 ; -1 ; -2 ; -3 ; -7 ; 63 ; 64 ; 128 ; 255 ; 256
  1250 ; PHP_INT_MAX ; PHP_INT_MIN ; 9007199254740993)");
const Pool kFloats = pool(R"(
  0.0 ; -0.0 ; 1.0 ; -1.0 ; 0.5 ; 1.5 ; 2.5 ; -2.5 ; 0.1 ; 0.285 ; 1.955 ; -0.004 ; 1234567.891
  1e-7 ; 1e15 ; 1e17 ; 1e19 ; -1e25 ; 9223372036854775808.0 ; 1e308 ; 5e-324 ; INF ; -INF ; NAN)");
const Pool kStrings = pool(R"(
  "" ; "0" ; "1" ; "-1" ; "5" ; "007" ; "1.5" ; "1e3" ; "1e1000" ; " 1" ; "1 " ; "-0" ; ".5" ; "0x1A"
  "9223372036854775808" ; "5 apples" ; "1.5x" ; "a" ; "b" ; "A" ; "z" ; "Az" ; "zz9" ; "abc" ; "ABC"
  "ab" ; "a..e" ; "," ; "a,b,,c" ; " Hello, abc world\n" ; "abcabc" ; "a\0'\"\\/" ; "\xff" ; "é😀"
  "int" ; "array" ; "P" ; "Q" ; "a" ; "get")");
const Pool kArrays = pool(R"(
  [] ; [] ; [0] ; [1, 2, 3] ; [3, 1, 2, 1] ; ["a", "b", "abc"] ; ["a" => 1, "b" => 2]
  ["b" => "x", "a" => "ab", 7 => "a"] ; [5 => 1, -2 => "1", 0 => 1.0] ; [1, "1", 1.5, "a", null, true]
  [[1, 2], ["a" => 3], []] ; [1.0, NAN, 1, -0.0, 0] ; [PHP_INT_MAX => 1] ; ["10", "9", "1e1", "B", 9]
  [PHP_INT_MAX, 1, "2x"] ; [new P, new S] ; gapped() ; joined())");
const Pool kObjects = pool(R"(
  new stdClass ; (object) ["a" => 1, 2 => [3]] ; new P ; new Q ; new S ; cyclic())");
const Pool kOthers = pool("null ; true ; false");
const Pool kCallbacks = pool(R"(
  "log_arguments" ; "log_order" ; "max" ; "strlen" ; "missing" ; "P::same" ; ["P", "hidden"]
  fn($a = 0, $b = 0) => $a > $b ; fn($a = 0) => $a ; function (&$a) { $a = [$a]; })");

constexpr std::string_view kPrelude = R"(<?php
class P { public $a = 1; protected $b = 2.0; private $c = "c"; public int $n = 1; public ?string $u;
          static $s; static int $i = 0; function get() {} private static function hidden() {}
          static function same($x) { return $x; } }
class Q extends P { private $c = [1]; }
class S { function __toString() { return "7"; } }
function gapped() { $a = [1, 2, "x" => 3, 4, 5]; unset($a[0], $a[3]); next($a); return $a; }
function joined() { $a = [1, 2, 3]; $a[1] = &$a[2]; return $a; }
function cyclic() { $o = new stdClass; $o->a = [$o]; return $o; }
function typed_int(int $x) { return $x; }
function typed_float(?float $x) { return $x; }
function typed_union(int|float|bool $x) { return $x; }
function typed_text(string|int $x) { return $x; }
function typed_result($x): string { return $x; }
function log_arguments(...$all) { echo serialize($all); return count($all); }
function log_order($a = 0, $b = 0) { log_arguments($a, $b); return $a <=> $b; }
function show($x) { echo $x instanceof Closure ? "closure" : serialize($x), " "; }
function run($case) {
  try { $case(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(); }
  echo "\n----\n";
}
set_error_handler(function ($level, $message) { echo "[$level $message] "; });
)";

std::string any_value(Random& random) {
  return random.pick(*random.one_of({&kInts, &kInts, &kFloats, &kFloats, &kStrings, &kStrings,
                                     &kStrings, &kArrays, &kObjects, &kOthers}));
}

// Most often one that the type admits.
std::string value_for(Random& random, const TypeHint& type) {
  const std::pair<unsigned, const Pool*> kinds[] = {
      {TypeHint::kInt, &kInts},          {TypeHint::kFloat, &kFloats},
      {TypeHint::kString, &kStrings},    {TypeHint::kArray, &kArrays},
      {TypeHint::kObject, &kObjects},    {TypeHint::kBool, &kOthers},
      {TypeHint::kCallable, &kCallbacks}};
  std::vector<const Pool*> pools;
  for (const auto& [bits, values] : kinds) {
    if ((type.bits & bits) != 0) pools.push_back(values);
  }
  return pools.empty() || random.percent(8) ? any_value(random) : random.pick(*random.pick(pools));
}

// Sets $a, $b and so on, shows the result of the code, then shows what became of $a.
std::string make_case(const Pool& values, std::string_view code) {
  std::string text;
  char name = 'a';
  for (const std::string& value : values) text += fmt::format("${} = {}; ", name++, value);
  return fmt::format("{}{}; show($a ?? null);", text, code);
}

Outcome interpret(const std::string& source) {
  return execute({.source = source,
                  .mode = Mode::Interpreter,
                  .max_steps = 50'000'000,
                  .max_memory = 8U << 20,
                  .max_output = 16U << 20});
}

std::string wrap(const std::string& code) {
  return "run(function () { " + code + " });\n";
}

Pool sections(std::string_view output) {
  Pool parts;
  for (std::size_t end = 0; (end = output.find("\n----\n")) != std::string_view::npos;) {
    parts.emplace_back(output.substr(0, end));
    output.remove_prefix(end + 6);
  }
  return parts;
}

// Cases that the engine refuses, or that reach a limit, are left out. Few may be.
void compare_with_php(const Pool& cases) {
  Pool kept;
  std::string source(kPrelude);
  for (const std::string& code : cases) {
    const std::string alone = std::string(kPrelude) + wrap(code);
    if (execute(
            {.source = alone, .mode = Mode::Interpreter, .max_steps = 5000, .max_memory = 1U << 20})
            .end != End::Finished)
      continue;
    kept.push_back(code);
    source += wrap(code);
  }
  EXPECT_GT(kept.size(), cases.size() * 8 / 10);

  const support::ScratchFolder folder;
  const std::string path = folder.put("program.php", source);
  const std::string expected_text =
      support::run_process({.arguments = {tests::php_85(), "-n", path}}).output;
  const Pool expected = sections(support::replace_all(expected_text, path, "program.php"));
  const Pool actual = sections(interpret(source).output);
  EXPECT_EQ(expected.size(), kept.size());
  EXPECT_EQ(actual.size(), kept.size());
  for (std::size_t index = 0; index < std::min({kept.size(), expected.size(), actual.size()});
       ++index) {
    if (actual[index] == expected[index]) continue;
    ADD_FAILURE() << "case: " << kept[index] << "\n php: " << support::printable(expected[index])
                  << "\nours: " << support::printable(actual[index]);
  }
}

template <typename MakeCases>
void compare_rounds(MakeCases make_cases) {
  REQUIRE_INSTALLED(tests::php_85());
  const int rounds = std::stoi(tests::environment_or("OFFTRACE_ROUNDS", "1"));
  for (int round = 0; round < rounds; ++round) {
    Random random(round);
    compare_with_php(make_cases(random));
  }
}

void compare_templates(const Pool& templates, int cases_each) {
  compare_rounds([&](Random& random) {
    Pool cases;
    for (const std::string& code : templates) {
      for (int count = 0; count < cases_each; ++count) {
        cases.push_back(make_case({any_value(random), any_value(random), any_value(random)}, code));
      }
    }
    return cases;
  });
}

TEST(AgreesWithPhp, OnBinaryOperators) {
  Pool templates;
  for (const std::string& op : pool("+ ; - ; * ; / ; % ; ** ; . ; << ; >> ; & ; | ; ^ ; ??")) {
    templates.push_back("show($a " + op + " $b)");
    templates.push_back("show($a " + op + "= $b)");
  }
  for (const std::string& op : pool("== ; != ; === ; < ; <= ; > ; >= ; <=> ; && ; || ; xor ; ?:")) {
    templates.push_back("show($a " + op + " $b)");
  }
  compare_templates(templates, 20);
}

TEST(AgreesWithPhp, OnUnaryOperatorsCastsAndDeclaredTypes) {
  compare_templates(pool(R"php(
    show(-$a) ; show(+$a) ; show(~$a) ; show(!$a) ; show($a++) ; show(--$a) ; show(empty($a))
    show((int) $a) ; show((float) $a) ; show((string) $a) ; show((bool) $a) ; show((array) $a)
    show((object) $a) ; show("<$a$b>") ; echo $a ; show(clone $a) ; show($a instanceof $b) ; throw $a
    show(typed_int($a)) ; show(typed_float($a)) ; show(typed_union($a)) ; show(typed_text($a))
    show(typed_result($a)) ; show(match ($a) { $b, 1, "a" => 1 }) ; if ($a) echo 1
    switch ($a) { case $b: echo 1; case 0: echo 2; case "a": echo 3; }
    show([...$a]) ; log_arguments(...$a) ; show(new $a) ; $a() ; $a->get() ; $a::same(1)
    foreach ($a as $k => $v) log_arguments($k, $v) ; foreach ($a as &$v) $v = 1)php"),
                    15);
}

TEST(AgreesWithPhp, OnElementsAndProperties) {
  compare_templates(pool(R"php(
    show($a[$b]) ; show($a[$b][$c]) ; show($a[$b] ?? 9) ; show(isset($a[$b])) ; show(empty($a[$b]))
    show($a[$b] = $c) ; show($a[] = $c) ; show($a[$b][] = $c) ; show($a[$b] .= $c) ; show($a[$b]++)
    show($a[$b] ??= $c) ; unset($a[$b]) ; unset($a[$b][$c]) ; $r = &$a[$b] ; $a[$b] = &$c
    $a = [1, "a" => 2]; show($a[$b] += $c) ; $a = "text"; show($a[$b] = $c) ; $a = "text"; show($a[$b])
    $a = "text"; show(isset($a[$b])) ; $a = "text"; show($a[$b] ?? 9) ; show([$b => 1, 2])
    [$x, [$y]] = $a; show([$x, $y]) ; [$b => $x] = $a; show($x) ; [&$x] = $a ; show($a?->a)
    show($a->a) ; show($a->a = $b) ; show($a->a += $b) ; show($a->a++) ; $a->a[] = $b ; $a->a->b = 1
    unset($a->a) ; show(isset($a->a)) ; $r = &$a->a ; $a = new Q; show($a->$b) ; $a = new P; $a->$b = $c
    $a = new P; show($a->n = $b) ; $a = new P; show($a->n += $b) ; $a = new P; $a->u = &$b; show($b = $c)
    $a = new P; $r = &$a->n; show($r *= $b) ; P::$i = 1; show(P::$i -= $b) ; show($a::$s))php"),
                    15);
}

TEST(AgreesWithPhp, OnEveryBuiltin) {
  // These would change how later cases run.
  const Pool stateful =
      pool("set_error_handler ; restore_error_handler ; error_reporting ; exit ; die");
  compare_rounds([&](Random& random) {
    Pool cases;
    for (const auto& [name, function] : runtime::builtin_functions()) {
      if (std::find(stateful.begin(), stateful.end(), name) != stateful.end()) continue;
      for (std::size_t repeat = 0; repeat < 1 + 3 * function.parameters.size(); ++repeat) {
        const int most =
            static_cast<int>(function.parameters.size()) + (function.is_variadic() ? 2 : 0);
        const int count = random.percent(2)
                              ? random.between(0, most + 1)
                              : random.between(static_cast<int>(function.required), most);
        Pool values;
        Pool names;
        for (int index = 0; index < count; ++index) {
          const runtime::Parameter* parameter = function.parameter_for(index);
          const bool wants_array = parameter != nullptr && parameter->name == "array";
          values.push_back(value_for(random, wants_array            ? TypeHint{TypeHint::kArray}
                                             : parameter != nullptr ? parameter->type
                                                                    : TypeHint{}));
          names.push_back(fmt::format("${:c}", 'a' + index));
        }
        // These pass on what memcmp gives, of which C defines only the sign.
        const bool only_sign = name == "strcmp" || name == "strncmp" || name == "substr_compare";
        cases.push_back(
            make_case(values, fmt::format("show({}({}){})", name, support::join(names, ", "),
                                          only_sign ? " <=> 0" : "")));
      }
    }
    return cases;
  });
}

TEST(AgreesWithPhp, OnFormatStrings) {
  compare_rounds([](Random& random) {
    Pool cases;
    for (int count = 0; count < 400; ++count) {
      std::string format = "%";
      format += random.one_of({"", "", "", "1$", "2$"});
      format += random.one_of({"", "", "-", "+", "0", "-0", "+0", "'*", " "});
      format += random.one_of({"", "", "1", "8", "25"});
      format += random.one_of({"", "", "", ".", ".0", ".2", ".17", ".60"});
      format += random.pick("bcdeEfFgGhosuxX%dfseg");
      const std::string value = random.percent(50) ? random.pick(kFloats) : any_value(random);
      cases.push_back(make_case(
          {value}, fmt::format("printf(\"{}|\", $a)", support::replace_all(format, "$", "\\$"))));
    }
    return cases;
  });
}

TEST(AgreesWithPhp, OnTheComparisonsThatASortMakes) {
  compare_rounds([](Random& random) {
    Pool cases;
    for (int size = 0; size < 60; ++size) {
      Pool values;
      for (int index = 0; index < size; ++index)
        values.push_back(random.pick(*random.one_of({&kInts, &kStrings, &kFloats, &kOthers})));
      const std::string array = "[" + support::join(values, ", ") + "]";
      cases.push_back(make_case({array}, "usort($a, 'log_order')"));
      cases.push_back(make_case({array}, "arsort($a)"));
    }
    return cases;
  });
}

// The names that the engine refuses, rather than calling them undefined.
TEST(AgreesWithPhp, OnWhichNamesItDefines) {
  REQUIRE_INSTALLED(tests::php_85());
  const std::pair<const char*, bool (*)(std::string_view)> lists[] = {
      {"get_defined_functions()['internal']", runtime::php_has_function},
      {"array_keys(get_defined_constants())", runtime::php_has_constant},
      {"[...get_declared_classes(), ...get_declared_interfaces()]", runtime::php_has_class}};
  for (const auto& [list, is_listed] : lists) {
    const std::string code = fmt::format("echo implode(PHP_EOL, {});", list);
    const Pool names =
        pool(support::run_process({.arguments = {tests::php_85(), "-n", "-r", code}}).output);
    EXPECT_GT(names.size(), 100U);
    for (const std::string& name : names) EXPECT_TRUE(is_listed(name)) << name;
    EXPECT_FALSE(is_listed("no_such_name"));
  }
}

}  // namespace
}  // namespace offtrace::harness::builtin
