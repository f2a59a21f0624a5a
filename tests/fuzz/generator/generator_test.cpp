#include "fuzz/generator/generator.h"

#include <gmock/gmock.h>

#include <set>

#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

using syntax::Flag;
using syntax::Node;

void add_constructs(const Node& node, std::set<std::string>& found) {
  found.emplace(name_of(node.kind));
  if (node.has(Flag::Enum)) found.emplace("Enum");
  if (node.has(Flag::Readonly)) found.emplace("Readonly");
  for (const Node& child : node.children) add_constructs(child, found);
}

std::set<std::string> constructs_for(const Profile& profile) {
  std::set<std::string> found;
  for (std::uint64_t seed = 0; seed < 600; ++seed)
    add_constructs(generate(seed, profile).tree, found);
  return found;
}

TEST(Generator, ASeedNamesOneProgram) {
  const Profile profile = Profile::for_php(805);
  EXPECT_EQ(generate(7, profile).tree, generate(7, profile).tree);
  EXPECT_NE(generate(7, profile).tree, generate(8, profile).tree);
}

TEST(Generator, ProgramsParseBackToTheSameText) {
  for (const Profile& profile : {Profile::for_engine(), Profile::for_php(805)}) {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
      const std::string text = syntax::print(generate(seed, profile).tree);
      ASSERT_EQ(syntax::print(syntax::parse(text)), text) << "seed " << seed;
    }
  }
}

TEST(Generator, EachProfileKeepsToItsTargetsSyntax) {
  using testing::AnyOf;
  using testing::Contains;
  using testing::IsSupersetOf;
  using testing::Not;
  const auto engine = constructs_for(Profile::for_engine());
  EXPECT_THAT(engine, IsSupersetOf({"Try", "Closure", "ArrowFunction", "TraitUse", "Goto", "Static",
                                    "Global", "AssignReference", "Spread", "Match", "Switch"}));
  EXPECT_THAT(engine, Not(Contains(AnyOf("Yield", "Enum", "Readonly", "Hook", "NamedArgument",
                                         "CallablePlaceholder"))));

  const auto older = constructs_for(Profile::for_php(801));
  EXPECT_THAT(older,
              IsSupersetOf({"Yield", "Enum", "Readonly", "NamedArgument", "CallablePlaceholder"}));
  EXPECT_THAT(older, Not(Contains("Hook")));
  EXPECT_THAT(constructs_for(Profile::for_php(804)), Contains("Hook"));
}

TEST(Generator, KeepsOnlyTheDeclarationsThatTheProgramReaches) {
  Node file = syntax::parse(R"(<?php
      function called1() { return (new Made)->method2(); }
      function idle3() { return new Idle; }
      function named4() {}
      class Made { function method2() {} function method5() { idle3(); } function __get($a) {} }
      class Idle {}
      called1('App\\named4');)");
  remove_unused_declarations(file);
  EXPECT_EQ(file, syntax::parse(R"(<?php
      function called1() { return (new Made)->method2(); }
      function named4() {}
      class Made { function method2() {} function __get($a) {} }
      called1('App\\named4');)"));
}

TEST(Generator, AFeatureWithNoChanceIsNeverDrawn) {
  Profile profile = Profile::for_engine();
  profile.chances[static_cast<std::size_t>(Feature::Classes)] = 0;
  const auto found = constructs_for(profile);
  EXPECT_FALSE(found.contains("TraitUse"));
  EXPECT_FALSE(found.contains("InstanceOf"));
}

}  // namespace
}  // namespace offtrace::fuzz
