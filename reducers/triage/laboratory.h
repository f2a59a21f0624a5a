// Runs variants of one reproducer, to learn which of them still go wrong.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "engine/diff/oracle.h"
#include "reducers/reproducer.h"

namespace offtrace::reducers {

enum class Result : std::uint8_t {
  Right,
  Wrong,
  Unclear,  // the mode is unavailable, or a run did not end
};

// One run behind a line of a report: "`opcache.jit`" is Right "at 1054".
struct Experiment {
  std::string subject;
  std::string change;
  Result result = Result::Unclear;
  Reproducer tried;
};

struct Trial {
  Result result = Result::Unclear;
  bool same_meaning = true;  // the reference run printed what the reproducer's does
  Reproducer tried;
  diff::Outcome outcome;

  bool is_right() const { return result == Result::Right; }
  bool is_wrong() const { return result == Result::Wrong; }
};

class Laboratory {
 public:
  // `divergence` is the oracle's judgement of `subject`. All three must outlive the laboratory.
  // `on_progress` is called before each trial, and may throw.
  Laboratory(diff::Target& target, const Reproducer& subject, const diff::Judgement& divergence,
             std::function<void()> on_progress);

  diff::Target& target() const { return target_; }
  const Reproducer& subject() const { return subject_; }
  const diff::Judgement& divergence() const { return divergence_; }

  Trial with_configuration(diff::Configuration configuration, diff::RunOptions options = {});
  // The reproducer's own configuration, with these settings over it.
  Trial with_settings(const diff::Ini& changes, diff::RunOptions options = {});
  Trial with_source(std::string source, diff::RunOptions options = {});

  // Keeps a trial for the report, unless it was unclear. Returns its result.
  Result record(std::string subject, std::string change, const Trial& trial);
  const std::vector<Experiment>& experiments() const { return experiments_; }

  // On the built-in engine: what the JIT did in every wrong run so far, each with a weight that
  // grows with the right runs in which it did not.
  std::map<std::uint32_t, double> suspects() const;

 private:
  using Features = std::vector<std::uint32_t>;  // sorted

  Trial compare(Reproducer tried, const diff::Outcome& reference, diff::RunOptions options);

  diff::Target& target_;
  const Reproducer& subject_;
  const diff::Judgement& divergence_;
  std::function<void()> on_progress_;
  std::vector<Experiment> experiments_;
  std::vector<Features> wrong_runs_;
  std::vector<Features> right_runs_;
};

}  // namespace offtrace::reducers
