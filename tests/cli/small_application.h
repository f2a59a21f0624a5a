// The fixture of the tests that need an application which PHP 8.5.9 miscompiles.
#pragma once

#include <fmt/core.h>

#include "tests/cli/campaigns.h"
#include "tests/common/real_php.h"

namespace offtrace::tests {

class SmallApplicationTest : public CampaignTest {
 protected:
  static constexpr std::string_view kLibrary =
      "<?php\n// Mine.\nfunction mix() { for ($i = 0; $i < 3; ++$i) { $e = $i | ($i | 8); } "
      "return $e; }\n";
  static constexpr std::string_view kLoop =
      "for ($sum = $turn = 0; $turn < 300; $turn++) $sum += mix();\necho $sum, \"\\n\";\n";

  void SetUp() override {
    REQUIRE_INSTALLED(php_85());
    folder_.put("lib.php", kLibrary);
    folder_.put("main.php", fmt::format("<?php\nrequire __DIR__ . '/lib.php';\n{}", kLoop));
    folder_.put("whole.php", fmt::format("{}{}", kLibrary, kLoop));
  }

  // `rest` is a file, or a command after `--`.
  support::ProcessResult on_php(const std::string& options, const std::string& rest) {
    return offtrace(fmt::format("{} --php {} {}", options, php_85(), rest));
  }
  nlohmann::json json_on_php(const std::string& options, const std::string& rest) {
    const support::ProcessResult result = on_php(options + " --json", rest);
    EXPECT_TRUE(result.output.starts_with("{")) << result.errors;
    return nlohmann::json::parse(result.output);
  }
  std::string text_in(const std::filesystem::path& file) {
    return support::read_file(folder_ / file);
  }
};

}  // namespace offtrace::tests
