// Block coverage of a real PHP, through fuzz, coverage, merge and report.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/cli/campaigns.h"
#include "tests/common/programs.h"
#include "tests/common/real_php.h"

namespace offtrace::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Coverage : public CampaignTest {
 protected:
  void SetUp() override {
    REQUIRE_INSTALLED(php_85());
    REQUIRE_INSTALLED(php_82());
  }

  json fuzz(const std::string& options, const std::string& php = php_85()) {
    return result_of(fmt::format("fuzz --php '{}' --reduce off --jobs 1 {}", php, options));
  }
};

TEST_F(Coverage, IsKeptWithACampaignAndShownByFunction) {
  const json first = fuzz("--out a --seed 1 --runs 30");
  const json shown = result_of("coverage a");
  EXPECT_EQ(shown["reached"], first["reached"]);
  EXPECT_GT(shown["reached"], shown["blocks"].get<int>() / 4);
  int blocks = 0;
  for (const json& function : shown["functions"]) blocks += function["blocks"].get<int>();
  EXPECT_EQ(shown["blocks"], blocks);
  EXPECT_EQ(fuzz("--out a --runs 0")["reached"], first["reached"]);

  EXPECT_THAT(offtrace("coverage a --focus 'ir_foldin?'").output,
              HasSubstr("in 1 function of PHP 8.5.9"));
  EXPECT_THAT(offtrace("report a -o -").output, HasSubstr("<code>ir_folding</code>"));

  fuzz("--out b --seed 2 --runs 10");
  result_of("merge a b --out both");
  EXPECT_GT(result_of("coverage both")["reached"], first["reached"]);
}

TEST_F(Coverage, OfAnotherBuildIsLearntAgainFromTheCorpus) {
  const json first = fuzz("--out a --seed 1 --runs 20");
  const json second = fuzz("--out a --runs 10", php_82());
  EXPECT_NE(second["blocks"], first["blocks"]);
  EXPECT_GT(second["mutants"], 4);
  EXPECT_THAT(offtrace("coverage a").output, HasSubstr("opcache.so+0x"));
}

TEST_F(Coverage, OfAnyProgramsIsMeasuredByRunningThem) {
  folder_.put("tests/loop.php", kHotLoop);
  const std::string line = fmt::format("coverage tests --php '{}' --focus ", php_85());
  EXPECT_GT(result_of(line + "zend_jit_trace")["reached"], 100);
  EXPECT_GT(result_of(line + "zend_jit_startup")["reached"], 0);
  EXPECT_EQ(result_of(line + "zend_jit_assign_op_to_typed_prop")["reached"], 0);
  EXPECT_THAT(offtrace("coverage tests").errors, HasSubstr("with --php"));
}

TEST_F(Coverage, FocusTakesOpcodesAndFunctionsAndNamesWhatIsNeither) {
  EXPECT_EQ(
      fuzz("--out a --runs 5 --focus ZEND_ASSIGN_OP --focus POST_INC --focus 'sccp_*'")["programs"],
      5);
  for (const auto& [options, complaint] : std::vector<std::pair<std::string, std::string>>{
           {fmt::format("--php '{}' --focus ir_foulding", php_85()), "ir_foulding is no opcode"},
           {fmt::format("--php '{}' --focus ir_fold.h:9", php_85()), "debug information"},
           {"--focus ADD", "needs a real PHP"},
           {"--focus ADD --guided off", "needs --guided on"}}) {
    const support::ProcessResult result = offtrace("fuzz --out never --runs 1 " + options);
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.errors, HasSubstr(complaint));
    EXPECT_FALSE(exists(folder_ / "never"));
  }
}

}  // namespace
}  // namespace offtrace::tests
