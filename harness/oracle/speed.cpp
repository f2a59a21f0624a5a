#include "harness/oracle/speed.h"

#include <array>
#include <cmath>

#include "harness/tuning.h"

namespace offtrace::harness {
namespace {

// Student's t for a 95% interval, from one degree of freedom on.
constexpr std::array kStudent = {12.71, 4.30, 3.18, 2.78, 2.57, 2.45,
                                 2.36,  2.31, 2.26, 2.23, 2.20, 2.18};

bool is_timed(const Outcome& outcome) {
  return outcome.end == End::Finished && outcome.processor_time.count() > 0;
}

}  // namespace

Speeds compare_times(const std::map<Mode, std::vector<double>>& times) {
  if (!times.contains(Mode::Optimizer)) return {};
  std::map<Mode, double> means;
  double squares = 0;
  std::size_t freedom = 0;
  const auto weight = [&](Mode mode) { return 1 / static_cast<double>(times.at(mode).size()); };
  for (const auto& [mode, samples] : times) {
    for (const double time : samples) means[mode] += std::log(time) * weight(mode);
    for (const double time : samples) squares += std::pow(std::log(time) - means[mode], 2);
    freedom += samples.size() - 1;
  }
  Speeds speeds;
  for (const auto& [mode, mean] : means) {
    Speed& speed = speeds[mode] = {std::exp(mean - means[Mode::Optimizer])};
    if (freedom == 0 || mode == Mode::Optimizer) continue;
    const double error = std::sqrt(squares / static_cast<double>(freedom) *
                                   (weight(mode) + weight(Mode::Optimizer)));
    speed.uncertainty =
        speed.share * std::sinh(kStudent.at(std::min(freedom, kStudent.size()) - 1) * error);
  }
  return speeds;
}

Speeds measure_speeds(Oracle& oracle, const Subject& subject, const Judgement& judgement,
                      bool repeats) {
  std::map<Mode, Configuration> rows;
  std::map<Mode, std::vector<double>> times;
  const auto take = [&](const Run& run) {
    if (is_timed(run.outcome))
      times[run.configuration.mode].push_back(run.outcome.processor_time.count());
  };
  const auto take_first = [&](const Run& run) {
    if (rows.emplace(run.configuration.mode, run.configuration).second) take(run);
  };
  for (const Run& run : std::span(judgement.runs).subspan(1)) take_first(run);
  if (judgement.with_real_clock) take_first(*judgement.with_real_clock);
  std::erase_if(rows, [&](const auto& row) { return !times.contains(row.first); });

  take(judgement.runs.front());

  const support::Stopwatch stopwatch;
  for (std::size_t count = 1; repeats && rows.size() > 1 && count < tuning::kMostTimedRuns &&
                              (count == 1 || stopwatch.elapsed() < tuning::kTimeForTiming);
       ++count) {
    for (const auto& [mode, row] : rows)
      take(oracle.run_against(subject, judgement.reference(), row, {}));
  }
  return compare_times(times);
}

}  // namespace offtrace::harness
