#include "fuzz/generator/sweep.h"

#include <gmock/gmock.h>

#include <set>

#include "harness/php/php_target.h"
#include "support/text.h"
#include "tests/common/real_php.h"

namespace offtrace::fuzz {
namespace {

TEST(Sweep, ComesToEachShapeOfTwoOperatorsInOneRound) {
  std::set<std::string> missing = {"(($a ^ $b) ^ $b)", "($a | ($b & $a))", "((-$a) - $b)",
                                   "min(($a <=> $b), $a)", "($a % (~$b))"};
  for (std::uint64_t number = 777; number < 777 + count_expressions(2); ++number) {
    const std::string function = swept_function(2, number, number);
    std::erase_if(missing, [&](const auto& each) { return support::contains(function, each); });
  }
  EXPECT_THAT(missing, testing::IsEmpty());
}

TEST(Sweep, EachFunctionPrintsInABatchWhatItDoesAlone) {
  for (const std::string& path : {tests::php_85(), tests::php_82()}) {
    REQUIRE_INSTALLED(path);
    const auto php = harness::php::open({.path = path});
    std::vector<std::string> functions;
    std::string alone;
    for (int number = 0; number < 200; ++number) {
      functions.push_back(swept_function(2 + number % 2, number, number));
      alone += php->run({batch_of({&functions.back(), 1})}, {}, {}).output;
    }
    const harness::Outcome together = php->run({batch_of(functions)}, {}, {});
    EXPECT_EQ(together.exit_code, 0) << together.fatal_errors;
    EXPECT_EQ(together.output, alone);
    const std::vector<std::string_view> sums = support::split_lines(alone);
    EXPECT_GT(std::set(sums.begin(), sums.end()).size(), 150U);
  }
}

}  // namespace
}  // namespace offtrace::fuzz
