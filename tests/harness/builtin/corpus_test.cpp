// Every program in corpus/ prints what real PHP prints, in every mode of the built-in engine.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "harness/builtin/builtin_target.h"
#include "harness/builtin/execute.h"
#include "harness/phpt/expectation.h"
#include "harness/phpt/marks.h"
#include "support/files.h"
#include "support/text.h"

namespace offtrace::harness::builtin {
namespace {

namespace fs = std::filesystem;

const fs::path kCorpus = fs::path(OFFTRACE_SOURCE_DIR) / "corpus";

std::vector<std::string> corpus_entries() {
  std::vector<std::string> entries;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(kCorpus)) {
    if (entry.path().extension() == ".phpt") {
      entries.push_back(entry.path().lexically_relative(kCorpus).replace_extension());
    }
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

struct Setup {
  Mode mode;
  Ini settings;
};

const Setup kSetups[] = {
    {Mode::Interpreter, {}},
    {Mode::Optimizer, {}},
    {Mode::Tracing, {}},
    {Mode::Tracing,
     {{"hot_loop", "1"}, {"hot_func", "1"}, {"hot_side_exit", "1"}, {"hot_branch", "1"}}},
    {Mode::Tracing,
     {{"hot_loop", "2"}, {"hot_func", "2"}, {"hot_side_exit", "2"}, {"registers", "3"}}},
};

class Corpus : public testing::TestWithParam<std::string> {};

TEST_P(Corpus, PrintsWhatPhpPrints) {
  const std::string name = GetParam() + ".phpt";
  const Phpt test = Phpt::parse(support::read_file(kCorpus / name), name);
  Marks marks;
  marks.add_from(test);
  marks.add_from_folders_above(kCorpus / name);
  if (marks.skips(open()->info())) GTEST_SKIP() << "it is for real PHP alone";
  const Expectation expectation(test);
  for (const auto& [mode, settings] : kSetups) {
    SCOPED_TRACE(std::string(name_of(mode)) + " " + testing::PrintToString(settings));
    const Outcome result = execute(
        {.source = *test.find("FILE"), .mode = mode, .settings = settings, .checkers = true});
    EXPECT_EQ(result.end, End::Finished) << result.message;
    EXPECT_TRUE(expectation.is_met_by(result.output)) << expectation.describe_miss(result.output);
  }
}

INSTANTIATE_TEST_SUITE_P(All, Corpus, testing::ValuesIn(corpus_entries()), [](const auto& entry) {
  return support::replace_all(support::replace_all(entry.param, "/", "_"), "-", "_");
});

}  // namespace
}  // namespace offtrace::harness::builtin
