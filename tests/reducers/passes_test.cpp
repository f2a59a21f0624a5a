// Each pass on its own: a program, what must stay true of it, and what the pass makes of it.
#include "reducers/passes/passes.h"

#include <gtest/gtest.h>

#include "engine/syntax/parser.h"
#include "tests/reducers/predicates.h"

namespace offtrace::reducers {
namespace {

Reproducer run_pass(bool (*pass)(Search&), const Reproducer& start, Wanting::Test test) {
  EXPECT_TRUE(test(start)) << "the input itself is not interesting";
  Wanting predicate(std::move(test));
  const ReduceOptions options;
  Search search(predicate, start, options);
  while (pass(search)) continue;
  return search.best();
}

std::string bare(const std::string& code) {
  return syntax::print(syntax::parse("<?php " + code));
}

void expect_pass(bool (*pass)(Search&), const std::string& input, Wanting::Test test,
                 const std::string& expected) {
  EXPECT_EQ(run_pass(pass, {{bare(input)}}, std::move(test)).subject.script, bare(expected));
}

TEST(DeleteUnused, FollowsCallsFromTheTopLevel) {
  expect_pass(delete_unused,
              "function a() { b(); } function b() { a(); } function c() { d(); } function d() {}"
              "class K { function __get($n) {} function idle() {} } c(); new K();",
              text_has({}),
              "function c() { d(); } function d() {} class K { function __get($n) {} }"
              "c(); new K();");
}

TEST(LoadDirectly, UnwrapsEvalAndAutoloaders) {
  expect_pass(load_directly,
              "eval('namespace A; function f() {}'); eval('does not parse');"
              "spl_autoload_register(function ($c) { if ($c === B::class) require 'b.inc'; });",
              text_has({}), "function f() {} eval('does not parse'); require 'b.inc';");
}

TEST(AvoidProcesses, DropsRequestsAndPreloadingUnlessTheyAreNeeded) {
  Reproducer start = {{bare("f();"), {{"opcache.preload", "p.inc"}}}};
  start.subject.requests = 2;
  const harness::Subject plain = run_pass(avoid_processes, start, text_has({})).subject;
  EXPECT_EQ(plain.requests, 1U);
  EXPECT_TRUE(plain.ini.empty());
  const auto repeats = [](const Reproducer& each) { return each.subject.requests > 1; };
  EXPECT_EQ(run_pass(avoid_processes, start, repeats).subject.requests, 2U);
}

TEST(AvoidProcesses, FindsTheOneRequestOfManyInAFewTests) {
  Reproducer start = {{bare("f();"), {{"extension", "intl"}}}};
  start.subject.workers = 4;
  for (int page = 0; page < 1000; ++page)
    start.subject.web_requests.push_back({.target = "/" + std::to_string(page)});
  int tests = 0;
  const harness::Subject plain =
      run_pass(avoid_processes, start, [&](const Reproducer& each) {
        ++tests;
        return std::ranges::count(each.subject.web_requests, "/613", &harness::WebRequest::target);
      }).subject;
  ASSERT_EQ(plain.web_requests.size(), 1U);
  EXPECT_EQ(plain.web_requests[0].target, "/613");
  EXPECT_EQ(plain.workers, 1U);
  EXPECT_TRUE(plain.ini.empty());
  EXPECT_LT(tests, 30);
}

TEST(DeleteStatements, ReachesEveryLevel) {
  expect_pass(delete_statements,
              "echo 1; if (f()) { echo 2; keep(); } else { echo 3; }"
              "switch (g()) { case 1: echo 4; case 2: hold(); break; }",
              text_has({"keep", "hold"}), "if (f()) { keep(); } switch (g()) { case 2: hold(); }");
}

TEST(DeleteStatements, CutsAChainInWhichEachLinkNeedsTheLast) {
  std::string chain = "$v0 = f();";
  for (int link = 1; link < 16; ++link) {
    chain += "$v" + std::to_string(link) + " = g($v" + std::to_string(link - 1) + ");";
  }
  // The last few links are left to inline_variables.
  expect_pass(delete_statements, chain + "keep($v15);", text_has({"keep"}),
              "$v13 = g(1); $v14 = g($v13); $v15 = g($v14); keep($v15);");
}

TEST(HoistBodies, LeavesALoopsFirstValuesAndDropsItsJumps) {
  expect_pass(hoist_bodies,
              "for ($i = 5; $i < 9; $i++) { try { if ($i) { keep($i); break; } } finally {} }",
              text_has({"keep"}), "$i = 5; keep($i);");
}

TEST(DeleteItems, ShortensListsOfEveryKind) {
  expect_pass(delete_items, "echo 1, f(2, ['k' => 7, 3], 4), match ($a) { 5 => 6, 8, 0 => 9 };",
              text_has({"7", "9"}), "echo f([7]), match ($a) { 0 => 9 };");
}

TEST(HoistExpressions, KeepsOnlyTheOperandThatMatters) {
  expect_pass(hoist_expressions, "echo md5(1 + ($a ^ $b)) . 'x';", text_has({"^"}),
              "echo $a ^ $b;");
}

TEST(SimplifyRepeats, ChangesAllCopiesTogether) {
  const auto both_alike = [](const Reproducer& candidate) {
    const syntax::Node file = syntax::parse(candidate.subject.script);
    return file[0][0] == file[1][0] && support::contains(candidate.subject.script, "&");
  };
  expect_pass(simplify_repeats, "echo ($a & 1) + 5; echo ($a & 1) + 5;", both_alike,
              "echo $a & 1; echo $a & 1;");
}

TEST(FuseLoops, GivesTheOuterLoopsTripsToTheInner) {
  expect_pass(fuse_loops,
              "for ($i = 0; $i < 20; $i++) { for ($j = 0; $j < 3; $j++) { echo '.'; } }",
              prints(std::string(60, '.')), "$i = 0; for ($j = 0; $j < 60; $j++) { echo '.'; }");
}

TEST(SubstituteValues, UsesTheValueThatAnExpressionHad) {
  expect_pass(substitute_values, "echo strlen('abc') * 14, strtoupper('x' . 'y');", prints("42XY"),
              "echo 42, 'XY';");
}

TEST(InlineVariables, ForwardsValuesAndConstants) {
  expect_pass(inline_variables, "const K = 2; $a = 20; $a += 1; $b = $a * K; echo $b;",
              prints("42"), "echo (20 + 1) * 2;");
}

TEST(MergeVariables, LetsOneVariableServeForTwo) {
  expect_pass(merge_variables, "$a = 4; $b = 4; echo $a + $b;", prints("8"),
              "$b = 4; echo $b + $b;");
}

TEST(FlattenArrays, TurnsAnArrayIntoTheElementThatIsRead) {
  expect_pass(flatten_arrays, "$a = [5, 6, 7]; $a[2]++; echo $a[2];", prints("8"),
              "$a = 7; $a++; echo $a;");
}

TEST(NameDirectly, SpellsCallsVariablesAndMembersPlainly) {
  expect_pass(name_directly,
              R"('App\f'(1); g(...)(2); $o->m(...)(3); call_user_func('h', 4); $c->call($o, 5);)"
              "$a = 0; ${'a'}++; $o->{'p'} = $o->{'no name'};",
              text_has({}),
              "f(1); g(2); $o->m(3); h(4); $c(5); $a = 0; $a++; $o->p = $o->{'no name'};");
}

TEST(DropParameters, TakesTheArgumentsAlong) {
  expect_pass(drop_parameters, "function f($a, $b, $c) { echo $b, $c; } f(1, 2, 3); f(4, 5, 3);",
              prints("2353"), "function f($b) { echo $b, 3; } f(2); f(5);");
  expect_pass(drop_parameters, "function f($a, $b) { echo $b; } f(b: 5, a: 4);",
              text_has({"echo $b", "f(b: 5"}), "function f($b) { echo $b; } f(b: 5);");
}

TEST(InlineFunctions, InlinesExpressionsAndBodies) {
  expect_pass(inline_functions,
              "function twice($n) { return 2 * $n; }"
              "function f($a) { $a++; return twice($a); } echo f(20);",
              prints("42"), "$a = 20; $a++; echo 2 * $a;");
}

TEST(FlattenClasses, TurnsAHierarchyIntoFunctions) {
  expect_pass(flatten_classes,
              "class A { public $n = 41; function m() { return $this->n + 1; } }"
              "class B extends A {} $b = new B(); echo $b->m();",
              prints("42"), "function m_() { $n_ = 41; return $n_ + 1; } echo m_();");
}

TEST(StripDeclarations, RemovesWhatOnlyDecorates) {
  expect_pass(strip_declarations,
              "namespace N; #[A] final class K { private static function m(int|float $a = 1): ?int"
              "{ return \\abs($a); } }",
              text_has({"float"}), "class N_K { function m(float $a) { return abs($a); } }");
}

TEST(ShrinkLiterals, EndsAtSmallRoundNumbersAndShortStrings) {
  const auto long_enough = [](const Reproducer& candidate) {
    return text_has({"c"})(candidate) && !text_has({"< 10;"})(candidate) &&
           !text_has({"< 5;"})(candidate);
  };
  expect_pass(shrink_literals, "for ($i = 0; $i < 777; $i++) { f(31337, 'abcd', 2.75); }",
              long_enough, "for ($i = 0; $i < 20; $i++) { f(0, 'c', 0); }");
}

TEST(ExposeValue, PrintsOneElementOnceAfterTheLoop) {
  expect_pass(
      expose_value, "for ($i = 0; $i < 9; $i++) { echo md5(serialize([0, $i])); }",
      [](const Reproducer& candidate) { return !text_has({"[0]"})(candidate); },
      "for ($i = 0; $i < 9; $i++) { $result = [0, $i]; } var_dump($result[1]);");
}

TEST(RenameEverything, GivesShortNamesInOrder) {
  expect_pass(rename_everything,
              "class Meter { public $ticks = 1; function read($by) { return $this->ticks + $by; } }"
              "function total() { for ($n = 0; $n < 2; ++$n) { echo (new Meter())->read($n); } }"
              "total();",
              prints("12"),
              "class A { public $a = 1; function m($b) { return $this->a + $b; } }"
              "function f() { for ($i = 0; $i < 2; $i++) { echo (new A())->m($i); } } f();");
}

TEST(DeleteText, WorksOnWhatDoesNotParse) {
  const Reproducer broken{{"<?php\none;\n) two keep ( three\nfour;\n"}};
  EXPECT_EQ(run_pass(delete_lines, broken, text_has({"<?php", "keep"})).subject.script,
            "<?php\n) two keep ( three\n");
  const std::string tokens =
      run_pass(delete_tokens, broken, text_has({"<?php", "keep"})).subject.script;
  EXPECT_EQ(support::trim(support::replace_all(tokens, "<?php", "")), "keep");
}

const harness::Configuration kEager = {harness::Mode::Tracing,
                                       {{"opcache.enable_cli", "1"},
                                        {"opcache.jit", "1254"},
                                        {"opcache.jit_hot_func", "1"},
                                        {"opcache.jit_hot_loop", "1"}}};

bool has_eager_loops(const Reproducer& candidate) {
  return candidate.configuration.ini.contains("opcache.jit_hot_loop");
}

TEST(DropSettings, KeepsTheSwitchesAndWhatTheBugNeeds) {
  const Reproducer start{{bare("f();"), {{"precision", "3"}}}, kEager};
  const Reproducer result = run_pass(drop_settings, start, has_eager_loops);
  EXPECT_EQ(result.subject.ini, harness::Ini());
  EXPECT_EQ(result.configuration.ini, (harness::Ini{{"opcache.enable_cli", "1"},
                                                    {"opcache.jit", "tracing"},
                                                    {"opcache.jit_hot_loop", "1"}}));
}

TEST(WarmUp, TradesThresholdsForTrips) {
  const Reproducer start{{bare("for ($i = 0; $i < 3; $i++) { f(); }")}, kEager};
  const Reproducer result = run_pass(warm_up, start, [](const Reproducer& candidate) {
    return has_eager_loops(candidate) || text_has({"< 200"})(candidate);
  });
  EXPECT_EQ(result.subject.script, bare("for ($i = 0; $i < 200; $i++) { f(); }"));
  EXPECT_EQ(result.configuration.ini,
            (harness::Ini{{"opcache.enable_cli", "1"}, {"opcache.jit", "tracing"}}));
}

}  // namespace
}  // namespace offtrace::reducers
