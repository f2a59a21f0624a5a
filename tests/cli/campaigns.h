// The fixture of the tests that run campaigns through the command line.
#pragma once

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <string>

#include "support/text.h"
#include "tests/cli/offtrace.h"

namespace offtrace::tests {

class CampaignTest : public testing::Test {
 protected:
  support::ProcessResult offtrace(const std::string& line) {
    return run_offtrace(folder_, support::split_command(line));
  }
  support::ProcessResult shell(const std::string& script) { return run_shell(folder_, script); }

  nlohmann::json result_of(const std::string& line) {
    const support::ProcessResult result = offtrace(line + " --json");
    EXPECT_LE(result.exit_code, 1) << line << ": " << result.errors;
    return nlohmann::json::parse(result.output);
  }
  nlohmann::json stored(const std::filesystem::path& file) {
    return nlohmann::json::parse(support::read_file(folder_ / file));
  }

  // The options that make findings come quickly.
  std::string every_fault() {
    std::string options;
    for (const nlohmann::json& fault : result_of("faults"))
      options += " --fault " + fault["name"].get<std::string>();
    return options;
  }

  support::ScratchFolder folder_;
};

}  // namespace offtrace::tests
