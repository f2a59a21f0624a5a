// A bug, and where it came from.
#pragma once

#include <cstdint>
#include <string>

#include "reducers/reports/report.h"

namespace offtrace::fuzz {

// Where a program came from.
struct Origin {
  std::string source;  // "generator", "mutator", "seed", "reducer", "earlier run" or "input"
  std::uint64_t seed = 0;
  std::string name;  // of the user's file, for a seed or an input
};

struct Finding {
  reducers::Bug bug;
  diff::Program original;
  Origin origin;
  reducers::Cures tried_cures;  // of a plain repeat: those of its cause's cures that worked

  std::uint64_t programs_before = 0;  // how far the campaign had come
  double seconds_before = 0;
};

// A test of the program with these settings, and as yet no expectation.
std::string as_phpt(const std::string& title, const diff::Program& program, const diff::Ini& ini);

}  // namespace offtrace::fuzz
