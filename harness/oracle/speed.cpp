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

Speeds measure_speeds(Oracle& oracle, Subject subject, Judgement& judgement, bool repeats) {
  subject.fakes = judgement.fakes;
  std::map<Mode, const Run*> firsts;
  for (const Run& run : judgement.runs) firsts.emplace(run.configuration.mode, &run);
  if (judgement.with_real_clock)
    firsts.emplace(judgement.with_real_clock->configuration.mode, &*judgement.with_real_clock);
  std::map<Mode, std::vector<double>> times;
  const auto take = [&](const Run& run) {
    if (is_timed(run.outcome))
      times[run.configuration.mode].push_back(run.outcome.processor_time.count());
  };
  for (const auto& [mode, run] : firsts) take(*run);
  std::erase_if(firsts, [&](const auto& each) {
    return each.first == Mode::Interpreter || !times.contains(each.first);
  });

  std::vector<Run> surprises;
  const support::Stopwatch stopwatch;
  for (std::size_t count = 1; repeats && firsts.size() > 1 && count < tuning::kMostTimedRuns &&
                              (count == 1 || stopwatch.elapsed() < tuning::kTimeForTiming);
       ++count) {
    for (const auto& [mode, first] : firsts) {
      Run run = oracle.run_against(subject, judgement.reference(), first->configuration, {});
      take(run);
      const bool is_judged = !judgement.with_real_clock || first != &*judgement.with_real_clock;
      if (is_judged && run.difference && !same_behaviour(run.outcome, first->outcome))
        surprises.push_back(std::move(run));
    }
  }
  if (judgement.verdict == Verdict::Agree && !surprises.empty()) {
    Judgement again = oracle.sift(subject, Oracle::compare(judgement.reference(), surprises));
    again.runs.insert(again.runs.end(), judgement.runs.begin() + 1, judgement.runs.end());
    if (again.verdict != Verdict::Agree) judgement = std::move(again);
  }
  return compare_times(times);
}

}  // namespace offtrace::harness
