// Listing and blocking the edges in a real PHP's machine code.
#include <gmock/gmock.h>

#include <algorithm>

#include "harness/php/elf_file.h"
#include "harness/php/php_target.h"
#include "harness/target.h"
#include "support/files.h"
#include "tests/common/programs.h"
#include "tests/common/real_php.h"

namespace offtrace::harness {
namespace {

using testing::HasSubstr;

class PhpEdges : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    REQUIRE_INSTALLED(path());
    target_ = php::open({.path = path()});
  }
  static std::string path() { return GetParam() == "85" ? tests::php_85() : tests::php_82(); }

  Configuration in(Mode mode) const {
    return first_in_mode(target_->profile().matrix(hot_), mode).value();
  }

  Edges watch(Mode mode) {
    Edges edges = target_->instrumentation()->watch(hot_, in(mode), limits_);
    std::ranges::sort(edges);
    return edges;
  }

  Outcome run() { return target_->run(hot_, in(Mode::Tracing), {.limits = limits_}); }
  Edges edges_of_the_jit() {
    const Edges without = watch(Mode::Optimizer);
    Edges edges = watch(Mode::Tracing);
    std::erase_if(edges, [&](Edge edge) { return std::ranges::binary_search(without, edge); });
    return edges;
  }

  const Subject hot_ = {std::string(tests::kHotLoop)};
  const Limits limits_ = {.timeout = support::Seconds(0.9)};
  std::unique_ptr<Target> target_;
};

INSTANTIATE_TEST_SUITE_P(Php, PhpEdges, testing::Values("85", "82"),
                         [](const auto& version) { return version.param; });

TEST_P(PhpEdges, TheJitTakesSomeThatTheOptimizerDoesNot) {
  EXPECT_FALSE(std::ranges::includes(watch(Mode::Optimizer), watch(Mode::Tracing)));
  const Edges edges = edges_of_the_jit();
  ASSERT_GT(edges.size(), 500U);
  EXPECT_THAT(target_->instrumentation()->describe(edges.back()),
              HasSubstr(GetParam() == "85" ? " (php+0x" : "opcache.so+0x"));
}

TEST_P(PhpEdges, BlockingThemAffectsOneRunOnly) {
  const Outcome usual = run();
  const Edges edges = edges_of_the_jit();
  const auto breaks_the_run = [&](Edge edge) {
    return !same_behaviour(usual, target_->instrumentation()->run_without(
                                      {&edge, 1}, hot_, in(Mode::Tracing), limits_));
  };
  EXPECT_TRUE(std::any_of(edges.rbegin(), edges.rend(), breaks_the_run));
  EXPECT_FALSE(std::all_of(edges.rbegin(), edges.rend(), breaks_the_run));
  EXPECT_TRUE(same_behaviour(usual, run()));
}

// Some of them make the compiler run off the end of its memory, in a process that is rewound.
TEST_P(PhpEdges, NoBlockedEdgeLeavesATraceInTheNextExperiment) {
  const Outcome usual = run();
  const Edges edges = edges_of_the_jit();
  const auto without = [&](Edge edge) {
    return target_->instrumentation()->run_without({&edge, 1}, hot_, in(Mode::Tracing),
                                                   {.timeout = support::Seconds(0.02)});
  };
  const Edge idle =
      *std::ranges::find_if(edges, [&](Edge edge) { return same_behaviour(usual, without(edge)); });
  for (std::size_t index = 0; index < edges.size(); index += 5) {
    without(edges[index]);
    ASSERT_TRUE(same_behaviour(usual, without(idle)))
        << target_->instrumentation()->describe(edges[index]);
  }
}

TEST_P(PhpEdges, ThereAreNoneWithoutAForkServer) {
  EXPECT_NE(target_->instrumentation()->code_id(), "");
  EXPECT_EQ(target_->clone()->instrumentation()->code_id(), target_->instrumentation()->code_id());
  target_ = php::open({.path = path(), .fork_server = false});
  EXPECT_EQ(target_->instrumentation(), nullptr);
}

TEST(ElfFile, RefusesWhatIsCutShortOrSomethingElse) {
  const support::ScratchFolder folder;
  const std::string whole = support::read_file("/bin/true");
  EXPECT_FALSE(php::ElfFile::read(folder.put("whole", whole)).text.empty());
  for (const std::string& bytes : {std::string(), std::string(200, '#'), whole.substr(0, 64),
                                   whole.substr(0, whole.size() - 1)})
    EXPECT_THROW(php::ElfFile::read(folder.put("damaged", bytes)), support::Error);
}

}  // namespace
}  // namespace offtrace::harness
