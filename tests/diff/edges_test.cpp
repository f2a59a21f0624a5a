// Listing and blocking the edges in a real PHP's machine code.
#include <gmock/gmock.h>

#include <algorithm>

#include "engine/diff/php/elf_file.h"
#include "engine/diff/target.h"
#include "support/files.h"
#include "tests/common/real_php.h"
#include "tests/diff/programs.h"

namespace offtrace::diff {
namespace {

using testing::HasSubstr;

class PhpEdges : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    REQUIRE_INSTALLED(path());
    target_ = open_target({.php = path()});
  }
  static std::string path() { return GetParam() == "85" ? tests::php_85() : tests::php_82(); }

  Outcome run(Mode mode, RunOptions options) {
    const Program program = {std::string(tests::kHotLoop)};
    options.limits.timeout = support::Seconds(0.9);
    return target_->run(
        program, first_in_mode(target_->matrix(program), mode).value_or(Configuration()), options);
  }
  Edges edges_of_the_jit() {
    const Edges without = run(Mode::Optimizer, {.list_edges = true}).edges;
    Edges edges = run(Mode::Tracing, {.list_edges = true}).edges;
    std::erase_if(edges, [&](Edge edge) { return std::ranges::binary_search(without, edge); });
    return edges;
  }

  std::unique_ptr<Target> target_;
};

INSTANTIATE_TEST_SUITE_P(Php, PhpEdges, testing::Values("85", "82"),
                         [](const auto& version) { return version.param; });

TEST_P(PhpEdges, ListingThemChangesNothing) {
  EXPECT_TRUE(same_behaviour(run(Mode::Tracing, {}), run(Mode::Tracing, {.list_edges = true})));
  const Edges edges = edges_of_the_jit();
  ASSERT_GT(edges.size(), 500U);
  EXPECT_THAT(target_->describe(edges.back()),
              HasSubstr(GetParam() == "85" ? " (php+0x" : "opcache.so+0x"));
}

TEST_P(PhpEdges, BlockingThemAffectsOneRunOnly) {
  const Outcome usual = run(Mode::Tracing, {});
  const Edges edges = edges_of_the_jit();
  const auto breaks_the_run = [&](Edge edge) {
    return !same_behaviour(usual, run(Mode::Tracing, {.blocked = {&edge, 1}}));
  };
  EXPECT_TRUE(std::any_of(edges.rbegin(), edges.rend(), breaks_the_run));
  EXPECT_FALSE(std::all_of(edges.rbegin(), edges.rend(), breaks_the_run));
  EXPECT_TRUE(same_behaviour(usual, run(Mode::Tracing, {})));
}

TEST_P(PhpEdges, ThereAreNoneWithoutAForkServer) {
  EXPECT_NE(target_->code_id(), "");
  EXPECT_EQ(target_->clone()->code_id(), target_->code_id());
  target_ = open_target({.php = path(), .fork_server = false});
  EXPECT_EQ(target_->code_id(), "");
  EXPECT_EQ(run(Mode::Tracing, {.list_edges = true}).end, End::Unavailable);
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
}  // namespace offtrace::diff
