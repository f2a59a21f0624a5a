// The way from a confirmed hit to a finding: reduce, diagnose, match and store. Both `triage` and
// `fuzz` take it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "triage/causes/causes.h"
#include "triage/causes/known.h"
#include "triage/store/store.h"

namespace offtrace::triage {

struct TriageOptions {
  std::filesystem::path folder;
  std::vector<std::filesystem::path> known;
  harness::Limits limits;
  OrdinaryProgram ordinary_program;              // for a target with instrumentation
  std::vector<const harness::Target*> versions;  // on which to try each new finding
  unsigned jobs = 1;                             // for reducing known reproducers
  std::function<void(const std::string&)> on_note = [](const std::string&) {};
};

struct Ruling {
  enum class Standing : std::uint8_t { New, Repeat, Known };

  Standing standing = Standing::New;
  std::string name;             // a finding's id, or a known bug's path
  harness::Edges shared_cures;  // of a hit and the bug that it repeats, the most telling first
};

class Triage {
 public:
  // Loads the folder's findings and the known bugs, and brings old signatures up to date.
  // Throws support::Error.
  Triage(harness::Target& target, TriageOptions options);

  // The slow step, which any number of threads may take at once, each with its own target.
  // A plain repeat is left half reduced. `on_progress` may throw, to give the hit up.
  // `on_other_bug` gets each program that goes wrong in another way, as soon as it is met.
  // For `mask`, see reducers::ReduceOptions.
  Finding examine(
      harness::Target& target, const harness::Subject& subject,
      const harness::Judgement& divergence,
      const std::function<void(const reducers::OtherBug&)>& on_other_bug =
          [](const reducers::OtherBug&) {},
      const std::function<void()>& on_progress = [] {}, const harness::Edges& mask = {}) const;

  // The quick step: stores a new finding, or counts a hit of an earlier one.
  Ruling file(const Finding& finding);

  // What an earlier run's ruling comes to now, unless its finding or known bug has gone.
  std::optional<Ruling> recall(const Ruling& earlier) const;

  // Not to be read while file() runs. A new finding is the last.
  const std::vector<StoredFinding>& findings() const { return store_.all(); }
  const std::vector<KnownBug>& known() const { return known_; }

 private:
  void judge_exposure(harness::Target& target, std::size_t index);
  bool is_plain_repeat(harness::Target& target, const reducers::Reproducer& rough,
                       Finding& finding) const;

  TriageOptions options_;
  FindingStore store_;
  std::vector<KnownBug> known_;

  // Those of the known bugs, and then of the findings. examine() fills in cures as it needs them.
  mutable Causes causes_;
  mutable std::mutex mutex_;
};

}  // namespace offtrace::triage
