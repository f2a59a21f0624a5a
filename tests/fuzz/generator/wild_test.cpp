// The wild grammar, and programs of several files.
#include <gmock/gmock.h>

#include <set>

#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "fuzz/generator/generator.h"
#include "fuzz/generator/wild/grammar.h"
#include "fuzz/mutators/scatter.h"
#include "harness/php/php_target.h"
#include "support/text.h"
#include "tests/common/real_php.h"

namespace offtrace::fuzz {
namespace {

Profile all_wild(int version) {
  Profile profile = Profile::for_php(version);
  profile.chances[static_cast<std::size_t>(Feature::AllWild)] = 100;
  return profile;
}

// generate() throws for a hole without a symbol, and for text that does not parse.
TEST(WildGrammar, NearlyEveryFormComesUpAndParses) {
  const std::size_t count = wild::grammar().forms.size();
  auto weights = std::make_shared<std::vector<int>>(count, 800);
  Profile profile = all_wild(806);
  profile.form_weights = weights;
  std::set<std::size_t> seen;
  for (std::uint64_t seed = 0; seed < 2500; ++seed) {
    for (const std::size_t form : generate(seed, profile).forms) {
      seen.insert(form);
      (*weights)[form] = 50;
    }
  }
  EXPECT_GT(seen.size(), count * 97 / 100);
}

TEST(WildGrammar, AFormWithNoWeightIsNeverDrawn) {
  Profile profile = all_wild(805);
  const std::size_t form = wild::grammar().symbols.at("policy").forms.front();
  auto weights = std::make_shared<std::vector<int>>(wild::grammar().forms.size(), 100);
  (*weights)[form] = 0;
  profile.form_weights = weights;
  for (std::uint64_t seed = 0; seed < 100; ++seed)
    EXPECT_THAT(generate(seed, profile).forms, testing::Not(testing::Contains(form)));
}

TEST(WildGrammar, ASiblingSharesMostOfItsFormsWithItsModel) {
  Program model;
  for (std::uint64_t seed = 0; model.forms.size() < 80; ++seed)
    model = generate(seed, all_wild(805));
  const Program sibling = generate(1000, leaning_toward(model, Profile::for_php(805)));
  EXPECT_EQ(sibling.features & model.features, model.features);
  const auto is_shared = [&](std::size_t form) {
    return std::ranges::binary_search(model.forms, form);
  };
  EXPECT_GT(std::ranges::count_if(sibling.forms, is_shared), sibling.forms.size() / 2);
  EXPECT_NE(sibling.tree, model.tree);
}

TEST(WildGrammar, ItsProgramsRunOnEachPhp) {
  for (const std::string& path : {tests::php_85(), tests::php_82()}) {
    REQUIRE_INSTALLED(path);
    const auto php = harness::php::open({.path = path});
    int valid = 0;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      const syntax::Node tree = generate(seed, all_wild(php->info().version_id / 100)).tree;
      const harness::Outcome outcome = php->run({syntax::print(tree)}, {}, {});
      valid += outcome.end == harness::End::Finished && outcome.exit_code == 0 ? 1 : 0;
    }
    EXPECT_GE(valid, 185) << path;
  }
}

TEST(Scatter, LeavesWhatAProgramPrints) {
  REQUIRE_INSTALLED(tests::php_85());
  const auto php = harness::php::open({.path = tests::php_85()});
  std::set<std::string> ways;
  for (std::uint64_t seed = 0; seed < 80; ++seed) {
    const syntax::Node tree = syntax::parse(R"(<?php namespace App; use Exception as Failure;
        interface Named {}
        class One implements Named { public $a = 1; public $b = 2; }
        class Two extends One { function sum() { return $this->a + $this->b; } }
        function show() { echo (new Two())->sum(), Failure::class; }
        show();)");
    support::Random random(seed);
    const harness::Subject subject = scatter(tree, Profile::for_php(805), random);
    const harness::Outcome outcome = php->run(subject, {}, {});
    EXPECT_EQ(php->run(subject, {}, {.fresh_process = true}).output, outcome.output);
    // A deploy may change it for the second request.
    EXPECT_THAT(outcome.output, testing::HasSubstr("3Exception")) << subject.script;
    EXPECT_THAT(outcome.files, testing::IsEmpty()) << subject.script;
    for (const char* way : {"require_once", "spl_autoload_register", "eval", "ini_set",
                            "opcache_invalidate", "copy(", "opcache_reset()", "posix_kill"}) {
      if (support::contains(subject.script, way)) ways.insert(way);
    }
    if (subject.ini.contains("opcache.preload")) ways.insert("preload");
  }
  EXPECT_THAT(ways, testing::SizeIs(9));
}

}  // namespace
}  // namespace offtrace::fuzz
