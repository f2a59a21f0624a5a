// What became of each input of a triage, for people and for scripts.
#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string>
#include <vector>

#include "support/clock.h"
#include "triage/store/store.h"

namespace offtrace::cli {

struct Fate {
  // From the least to the most pressing. The most pressing decides the exit status.
  enum class Status : std::uint8_t { Waiting, Agree, Known, Inconclusive, Unreadable, Finding };

  std::string file;  // as given
  Status status = Status::Waiting;
  std::string detail;           // a finding's id, a known bug's path, or the reason
  bool was_recognised = false;  // as a repeat, without being reduced in full
  support::Seconds elapsed{};
};

struct TriageResult {
  std::vector<Fate> fates;
  std::vector<triage::StoredFinding> findings;     // those that an input led to
  std::vector<triage::StoredFinding> regressions;  // they were fixed, and are back
  std::vector<std::string> other_bugs;             // paths

  support::Seconds elapsed{};

  // Of a command after `--`: what `blame` says of it.
  std::string preface;
  nlohmann::ordered_json application = nlohmann::ordered_json::object();
  std::vector<std::string> literals;  // what the findings have left of the user's

  std::string text() const;
  std::string json() const;
  int exit_status() const;
};

}  // namespace offtrace::cli
