// A reduced, confirmed divergence, and the files that tell of it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "engine/diff/target.h"
#include "reducers/reducer.h"

namespace offtrace::fuzz {

// Where a program came from.
struct Origin {
  std::string source;  // "generator", "mutator", "seed", "reducer" or "earlier run"
  std::uint64_t seed = 0;
  std::string name;  // of the user's file, for a seed
};

struct Finding {
  std::string id;
  std::string signature;
  diff::Program original;
  Origin origin;
  reducers::Reduction reduction;

  diff::TargetInfo target;
  diff::Ini common_ini;
  // Of the offtrace command that shows it again on the built-in engine.
  std::vector<std::string> target_arguments;

  std::uint64_t programs_before = 0;  // how far the campaign had come
  double seconds_before = 0;
};

// A shell command that runs repro.php in the failing configuration.
std::string reproducing_command(const Finding& finding);

// The text of report.md and of repro.phpt.
std::string report_markdown(const Finding& finding);
std::string regression_test(const Finding& finding);

// A test of the program with these settings, and as yet no expectation.
std::string as_phpt(const std::string& title, const diff::Program& program, const diff::Ini& ini);

}  // namespace offtrace::fuzz
