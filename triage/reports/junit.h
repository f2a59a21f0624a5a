// Test results as JUnit XML, which CI services display.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace offtrace::triage::junit {

enum class Result : std::uint8_t { Pass, Failure, Error, Skipped };

// The texts may hold any bytes.
struct Case {
  std::string name;
  Result result = Result::Pass;
  std::string message;
  std::string details;
  double seconds = 0;
};

struct Suite {
  std::string name;
  std::vector<Case> cases;
};

std::string to_xml(std::span<const Suite> suites);

// Whether to_xml() wrote this, and not another tool.
bool is_own_report(std::string_view xml);

}  // namespace offtrace::triage::junit
