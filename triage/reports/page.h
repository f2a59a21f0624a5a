// The findings of a campaign or a triage as one HTML page that needs no other file.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "triage/grouping/record.h"

namespace offtrace::triage {

// A campaign's totals at one moment.
struct Sample {
  double seconds = 0;
  std::uint64_t programs = 0;
  std::uint64_t features = 0;
  std::uint64_t findings = 0;
};

// How much of one function of the target's compiler a campaign has reached, in basic blocks.
struct FunctionCoverage {
  std::string name;
  std::size_t blocks = 0;
  std::size_t reached = 0;

  std::size_t dark() const { return blocks - reached; }
};

// The campaign that the findings come from. Empty for a folder that only `triage` has written.
struct Hunt {
  std::string target;
  std::uint64_t programs = 0;
  double seconds = 0;
  std::vector<Sample> history;
  std::vector<FunctionCoverage> functions;
};

std::string report_page(std::span<const StoredFinding> findings, const Hunt& hunt);

// Whether report_page() wrote this.
bool is_report_page(std::string_view page);

}  // namespace offtrace::triage
