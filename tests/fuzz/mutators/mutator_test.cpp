#include "fuzz/mutators/mutator.h"

#include <gmock/gmock.h>

#include <set>

#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "fuzz/generator/generator.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string on_one_line(const syntax::Node& tree) {
  std::string text;
  const std::string printed = syntax::print(tree);
  for (const std::string_view line : support::split_lines(printed)) {
    text += std::string(support::trim(line)) + " ";
  }
  return text;
}

// Everything that the mutator makes of the program, over many seeds.
std::set<std::string> mutants(bool (*mutator)(const Mutation&), const std::string& code,
                              const std::string& donor = "") {
  const Profile profile = Profile::for_php(805);
  std::set<std::string> found;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    syntax::Node program = syntax::parse("<?php " + code);
    support::Random random(seed);
    if (mutator({program, syntax::parse("<?php " + donor), random, profile}))
      found.insert(on_one_line(program));
  }
  return found;
}

TEST(Mutators, FusedProgramsShareValuesAndNoNames) {
  std::set<std::string> fused;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    syntax::Node program = syntax::parse("<?php function test() {} $ours = [1];");
    ASSERT_TRUE(fuse(program, syntax::parse("<?php echo Test(2); function Test($a) {}"), seed));
    fused.insert(on_one_line(program));
  }
  EXPECT_THAT(fused, Each(HasSubstr("function Test_fused($a)")));
  EXPECT_THAT(fused, Contains(HasSubstr("echo Test_fused($ours);")));
  syntax::Node spaced = syntax::parse("<?php namespace A; echo 1;");
  EXPECT_FALSE(fuse(spaced, syntax::parse("<?php echo 2;"), 0));
}

TEST(Mutators, WildCodeWorksOnAnyProgramsVariables) {
  EXPECT_THAT(mutants(insert_wild_code, "function f($mine) { echo 1; }"),
              Contains(AllOf(HasSubstr("$given = $mine;"), HasSubstr("json_encode($kept"))));
}

TEST(Mutators, OperatorsStayInTheirFamily) {
  EXPECT_THAT(mutants(change_operator, "echo $a & $b;"),
              testing::ElementsAre("<?php echo $a ^ $b; ", "<?php echo $a | $b; "));
  EXPECT_THAT(mutants(change_operator, "if ($a) { $n += 1; }"), Contains(HasSubstr("$n -= 1;")));
}

TEST(Mutators, ConstantsMoveToNeighboursAndBoundaries) {
  EXPECT_THAT(
      mutants(change_constant, "echo 7;"),
      testing::IsSupersetOf({"<?php echo 6; ", "<?php echo 8; ", "<?php echo PHP_INT_MIN; "}));
}

TEST(Mutators, TypesChangeOnceALoopIsUnderWay) {
  EXPECT_THAT(mutants(change_type, "for ($i = 0; $i < 9; $i++) { echo 7; }"),
              AllOf(Contains(HasSubstr("echo 7.0;")), Contains(HasSubstr("? 7.0 : 7;"))));
}

TEST(Mutators, VariablesAreReplacedByOnesThatAreSet) {
  EXPECT_THAT(mutants(change_variable, "$n1 = 1.0; $n2 = 2.0; $s3 = 'a'; echo $n1; $n4 = 3.0;"),
              testing::ElementsAre(HasSubstr("echo $n2;")));
}

TEST(Mutators, StatementsAreRepeatedMovedAndRemoved) {
  const std::string code = "function f() { $a = 1; echo 2; echo 3; }";
  EXPECT_THAT(mutants(repeat_statement, code), Contains(HasSubstr("echo 2; echo 3; echo 2;")));
  EXPECT_THAT(mutants(move_statement, code), Contains(HasSubstr("echo 3; echo 2;")));
  EXPECT_THAT(
      mutants(remove_statement, code),
      testing::ElementsAre(HasSubstr("{ $a = 1; echo 2; }"), HasSubstr("{ $a = 1; echo 3; }")));
}

TEST(Mutators, SplicedCodeUsesTheVariablesInScope) {
  const auto spliced = mutants(
      splice_statement, "function f($n1) {}",
      "function g($n7) { $n7 ^= 5; g(1); } function h($n7) { $n7 ^= 5; h2(); } function h2() {}");
  EXPECT_THAT(spliced, testing::ElementsAre(HasSubstr("function f($n1) { $n1 ^= 5; }")));
}

TEST(Mutators, VariablesStandInForWhatALibrarysStatementNeedsOfItsClass) {
  EXPECT_THAT(mutants(splice_statement, "function f($n1) {}",
                      "class C { function m($byte) { $this->sum += self::TABLE[$byte] >> 2; } }"),
              testing::ElementsAre(HasSubstr("$n1 += $n1[$n1] >> 2;")));
}

TEST(Mutators, WildCodeBringsItsDeclarations) {
  EXPECT_THAT(mutants(insert_wild_code, "function f() { echo 1; }"), IsEmpty());
  const auto made = mutants(insert_wild_code, "function f($anyScalar1) { echo 1; } f(0);");
  EXPECT_THAT(made, Contains(HasSubstr("class Sample")));
  for (const std::string& each : made)
    EXPECT_TRUE(!support::contains(each, "Sample::") || support::contains(each, "class Sample"))
        << each;
}

TEST(Mutators, LeaveLoopCountersAndConstantExpressionsAlone) {
  const std::string code =
      "function f($n1 = 40) { static $n2 = 41; $anyInt5 = 0; $i3 = 0; while ($i3 < 42) { $n1 += 1; "
      "$i3++; }"
      " for ($i4 = 0; $i4 < 43; $i4++) { $n1 ^= $i4; } }";
#define ROW(mutator, weight) mutator,
  for (const auto mutator : {OFFTRACE_MUTATORS(ROW)}) {
#undef ROW
    const auto made = mutants(mutator, code, "function g($n1) { $n1++; }");
    EXPECT_THAT(made, Not(IsEmpty()));
    EXPECT_THAT(
        made, Each(AllOf(HasSubstr("f($n1 = 40)"), HasSubstr("static $n2 = 41;"),
                         HasSubstr("$i3 = 0;"), HasSubstr("while ($i3 < 42)"), HasSubstr("$i3++;"),
                         HasSubstr("for ($i4 = 0; $i4 < 43; $i4++)"))));
  }
}

TEST(Mutators, MutantsOfGeneratedProgramsParseAndFollowFromTheSeed) {
  const Profile profile = Profile::for_php(805);
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const syntax::Node donor = generate(seed + 1, profile).tree;
    syntax::Node first = generate(seed, profile).tree;
    syntax::Node second = first;
    mutate(first, donor, profile, seed);
    mutate(second, donor, profile, seed);
    ASSERT_EQ(first, second);
    ASSERT_NO_THROW(syntax::parse(syntax::print(first))) << "seed " << seed;
  }
}

TEST(MakeHot, RepeatsTheCodeButNotTheDeclarations) {
  std::set<std::string> made;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    syntax::Node program =
        syntax::parse("<?php namespace A; echo f(5); function f($x) { return $x + 1; }");
    ASSERT_TRUE(make_hot(program, seed));
    made.insert(on_one_line(program));
  }
  EXPECT_THAT(made, Each(AllOf(testing::StartsWith("<?php namespace A;"),
                               HasSubstr("function f($x) { return $x + 1; }"),
                               HasSubstr("for ($offtrace_round = 0;"),
                               HasSubstr("echo f($offtrace_round "))));
}

TEST(MakeHot, DeclinesWhatItCannotRepeat) {
  for (const char* source :
       {"<?php", "<?php function f() {}", "<?php namespace A; echo 1; namespace B; echo 2;"}) {
    syntax::Node program = syntax::parse(source);
    EXPECT_FALSE(make_hot(program, 0)) << source;
    EXPECT_EQ(program, syntax::parse(source));
  }
}

}  // namespace
}  // namespace offtrace::fuzz
