// The fixture of the tests of sites, on the distribution's own PHP.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/cli/campaigns.h"
#include "tests/common/real_php.h"

namespace offtrace::tests {

// The JITs of PHP 8.2 and 8.4 make level() return 1. It is 0.
inline constexpr std::string_view kStock = R"(<?php
final class Stock {
    static function first() {
        $a = [1 => 0];
        for ($i = 0; $i < 33; $i++) { $a += [0]; $b = $a[1] ?? 1; if (!($i == 22)) { continue; } return $b; }
    }
    static function level() { for ($j = 0; $j < 3; $j++) { $c = self::first(); } return $c; }
}
)";

class SiteTest : public CampaignTest {
 protected:
  void SetUp() override {
    REQUIRE_INSTALLED(packaged_fpm());
    folder_.put("Stock.php", kStock);
  }

  void mend_stock() { folder_.put("Stock.php", support::replace_all(kStock, "$a += [0];", "")); }
  void put_script(const std::string& name, std::string_view code) {
    folder_.put(name, fmt::format("<?php require __DIR__ . '/Stock.php';\n{}\n", code));
  }

  // Of a command, whatever its exit status.
  nlohmann::json json_of(const std::string& options, const std::string& script = "index.php") {
    const support::ProcessResult result = offtrace(fmt::format("{} --json -- {}", options, script));
    EXPECT_THAT(result.output, testing::StartsWith("{")) << result.errors;
    return nlohmann::json::parse(result.output);
  }
  nlohmann::json visit(std::string_view list, const std::string& options = "--modes tracing") {
    folder_.put("visit.txt", list);
    return json_of(
        fmt::format("diff --php {} --request-list visit.txt {}", packaged_fpm(), options));
  }
};

}  // namespace offtrace::tests
