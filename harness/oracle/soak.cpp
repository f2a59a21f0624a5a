#include "harness/oracle/soak.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/oracle/commands.h"
#include "harness/oracle/workload.h"
#include "harness/tuning.h"
#include "support/random.h"

namespace offtrace::harness {
namespace {

using support::Seconds;

struct Episode {
  Subject subject;
  std::size_t requests = 0;
  std::size_t deploys = 0;
  std::size_t resets = 0;
};

class Episodes {
 public:
  Episodes(Target& target, const Limits& limits, const Subject& subject)
      : subject_(subject), has_events_(target.info().is_web_server) {
    if (!has_events_) return;
    // As `--requests` has them, since a recording of servers has all of those.
    std::size_t number = 0;
    for (unsigned round = 0; round < subject.requests; ++round) {
      for (WebRequest request :
           subject.web_requests.empty() ? std::vector<WebRequest>(1) : subject.web_requests) {
        if (subject.servers && !request.event()) request.repeats = number++;
        visit_.push_back(std::move(request));
      }
    }
    const std::filesystem::path folder = subject.place.value().real_path().parent_path();
    for (const std::filesystem::path file : loaded_files(target, subject, limits)) {
      if (std::error_code missing; is_regular_file(file, missing))
        files_.push_back(file.lexically_relative(folder));
    }
  }

  // Without `random`, nothing comes between the visits.
  Episode make(unsigned visits, support::Random* random) const {
    Episode episode = {subject_};
    if (!has_events_) {
      // A php that repeats has no way to tell the switchboard, and another command cannot repeat.
      if (!subject_.servers && subject_.other_command.empty()) episode.subject.requests *= visits;
      episode.requests = episode.subject.requests;
      return episode;
    }
    episode.subject.requests = 1;
    episode.subject.web_requests.clear();
    // Some events in each episode, and in some enough quiet for code to get hot.
    const std::size_t steps_between =
        1 + visit_.size() * (random != nullptr ? random->below(visits / 2 + 1) : 0);
    for (unsigned count = 0; count < visits; ++count) {
      if (count > 0) episode.subject.web_requests.push_back(WebRequest::of(Event::Forget));
      for (const WebRequest& request : visit_) {
        if (random != nullptr && episode.requests > 0 && random->below(steps_between) == 0)
          add_event(episode, *random);
        episode.subject.web_requests.push_back(request);
        episode.requests += request.event() ? 0 : 1;
      }
    }
    return episode;
  }

 private:
  // What goes wrong is old code that meets new, so most deploys leave most files as they are.
  void add_event(Episode& episode, support::Random& random) const {
    std::vector<WebRequest>& steps = episode.subject.web_requests;
    if (files_.empty() || random.percent(20)) {
      ++episode.resets;
      return steps.push_back(WebRequest::of(Event::Reset));
    }
    ++episode.deploys;
    const int share = random.one_of({0, 0, 5, 30, 100});
    const std::string& surely = random.pick(files_);
    for (const std::string& file : files_) {
      if (random.percent(share) || file == surely)
        steps.push_back(WebRequest::of(Event::Touch, file));
    }
  }

  const Subject& subject_;
  bool has_events_;
  std::vector<WebRequest> visit_;
  std::vector<std::string> files_;
};

// Keeps a failure, and tries what it can do without.
class Shrinker {
 public:
  Shrinker(Oracle& oracle, Subject subject, Judgement divergence, Seconds time)
      : oracle_(oracle),
        best_(std::move(subject)),
        divergence_(std::move(divergence)),
        row_(divergence_.failing().configuration),
        time_(time) {
    for (const std::string_view message : messages_in(divergence_.reference()))
      messages_.insert(message);
  }

  // `users` is the row that was aged. `judge` confirms the result.
  std::pair<Subject, Judgement> shrink(const Configuration& users, Oracle& judge) && {
    const Subject whole = best_;
    const auto take = [this](Subject less) { return take_if_wrong(std::move(less), row_); };
    for (bool has_shrunk = true; has_shrunk;) {
      const std::pair before(best_.hash(), row_);
      drop_requests(best_, take);
      drop_repeats(best_, take);
      restore_settings(users);
      has_shrunk = before != std::pair(best_.hash(), row_);
    }
    Judgement judgement = judge.judge(best_, {&row_, 1});
    if (judgement.diverges()) return {std::move(best_), std::move(judgement)};
    return {whole, std::move(divergence_)};
  }

 private:
  bool take_if_wrong(Subject subject, Configuration row) {
    if (stopwatch_.elapsed() > time_) return false;
    Judgement judgement = oracle_.glance(subject, {&row, 1});
    // Without its login, a request asks its servers other things, and gets answers that they would
    // never give.
    const auto is_old = [this](std::string_view message) { return messages_.contains(message); };
    if (subject.servers && !std::ranges::all_of(messages_in(judgement.reference()), is_old))
      return false;
    if (divergence_.is_noisy) judgement = oracle_.sift(subject, std::move(judgement));
    if (!judgement.diverges() || judgement.kind != divergence_.kind) return false;
    best_ = std::move(subject);
    row_ = std::move(row);
    return true;
  }

  void restore_settings(const Configuration& users) {
    for (const auto& [name, value] : Ini(row_.ini)) {
      Configuration plainer = row_;
      plainer.ini.erase(name);
      if (users.ini.contains(name)) plainer.ini[name] = users.ini.at(name);
      if (plainer != row_) take_if_wrong(best_, std::move(plainer));
    }
  }

  Oracle& oracle_;
  Subject best_;
  Judgement divergence_;
  Configuration row_;
  Seconds time_;
  std::set<std::string_view> messages_;  // of `divergence_`
  support::Stopwatch stopwatch_;
};

// The first of each JIT, which has the user's own settings if there are any.
std::vector<Configuration> rows_to_age(const Judgement& judgement) {
  std::vector<Configuration> rows;
  for (const Run& run : judgement.runs) {
    if (run.configuration.mode > Mode::Optimizer && !first_in_mode(rows, run.configuration.mode))
      rows.push_back(run.configuration);
  }
  if (rows.empty()) rows.push_back(judgement.runs.back().configuration);
  return rows;
}

// Runs episode after episode under aged settings, until one goes wrong or the time is up.
class Soaker {
 public:
  struct Failure {
    Subject subject;
    Judgement divergence;
    Configuration row;  // before it was aged
  };

  Soaker(Target& target, const Limits& limits, const Subject& subject, const Judgement& agreement,
         Seconds time)
      : target_(target),
        limits_(limits),
        time_(time),
        time_of_visit_(agreement.reference().elapsed),
        episodes_(target, limits, subject),
        rows_(rows_to_age(agreement)) {
    for (const Configuration& row : rows_) measure_demand(row);
    if (rows_.front().mode != Mode::Optimizer)
      report_.capacities = target.profile().capacities(rows_.front(), demands_.front());
  }

  const SoakReport& report() const { return report_; }
  const Doubt& last_doubt() const { return last_doubt_; }

  // The usual oracle would wait long for any application to compile, and a full buffer often means
  // a hang.
  Oracle patient_oracle() const {
    return oracle_that_waits(tuning::kTimeToCompile + tuning::kTimeFactor * longest_);
  }
  Oracle impatient_oracle() const { return oracle_that_waits(2 * longest_); }

  std::optional<Failure> run(const OnStatus& on_status) {
    std::optional<Failure> failure;
    for (std::uint64_t seed = 0; !failure && (seed == 0 || has_time()); ++seed)
      failure = run_episode(seed, on_status);
    report_.has_failed = failure.has_value();
    report_.elapsed = stopwatch_.elapsed();
    return failure;
  }

 private:
  bool has_time() const { return stopwatch_.elapsed() < time_; }
  Oracle oracle_that_waits(Seconds time) const {
    return {target_, {.limits = limits_, .time_to_compile = time}};
  }

  void measure_demand(const Configuration& row) {
    const Outcome hot =
        target_.run(episodes_.make(tuning::kFewestVisits, nullptr).subject,
                    target_.profile().unbounded(row), {.limits = limits_, .audits = true});
    demands_.push_back(
        {hot.audit.value_or(Audit()).code_bytes, hot.jit.root_traces + hot.jit.side_traces});
    longest_ = std::max(longest_, hot.elapsed);
  }

  unsigned choose_visits(support::Random& random) const {
    const double room = std::min(tuning::kLongestEpisode, time_ / 10) / time_of_visit_;
    const int most =
        static_cast<int>(std::clamp<double>(room, tuning::kFewestVisits, tuning::kMostVisits));
    return random.between(tuning::kFewestVisits, random.between(tuning::kFewestVisits, most));
  }

  std::optional<Failure> run_episode(std::uint64_t seed, const OnStatus& on_status) {
    support::Random random(seed);
    const Episode episode = episodes_.make(choose_visits(random), &random);
    Oracle oracle = patient_oracle();
    const Outcome reference = oracle.run_reference(episode.subject);
    for (int turn = 0; turn < tuning::kRunsOfEpisode && (turn == 0 || has_time()); ++turn) {
      if (on_status)
        on_status(fmt::format("soaking: {} requests in {:.0f} s", report_.requests,
                              stopwatch_.elapsed().count()));
      // Far more goes wrong in the first, whose code outlives the files that it came from.
      const std::size_t which = random.percent(75) ? 0 : random.below(rows_.size());
      const Configuration aged =
          target_.profile().aged(rows_[which], demands_[which], random.next());
      Judgement found =
          oracle.sift(episode.subject, oracle.compare(episode.subject, reference, {&aged, 1}));
      if (found.verdict == Verdict::Agree && !found.runs.back().outcome.gaps.empty())
        found.give_up(found.runs.back().outcome.gaps.front());
      count(episode, found);
      if (found.diverges()) return Failure{episode.subject, std::move(found), rows_[which]};
    }
    return std::nullopt;
  }

  void count(const Episode& episode, const Judgement& found) {
    if (found.verdict == Verdict::Inconclusive) {
      ++report_.undecided;
      last_doubt_ = {found.reason, found.detail};
      return;
    }
    ++report_.runs;
    report_.requests += episode.requests;
    report_.deploys += episode.deploys;
    report_.resets += episode.resets;
  }

  support::Stopwatch stopwatch_;
  Target& target_;
  Limits limits_;
  Seconds time_;
  Seconds time_of_visit_;
  Episodes episodes_;
  std::vector<Configuration> rows_;
  std::vector<Demand> demands_;  // of each row, once all is hot
  Seconds longest_{};            // of the runs that measured those
  SoakReport report_;
  Doubt last_doubt_ = {Reason::NoWork};
};

}  // namespace

SoakReport soak(Target& target, const Limits& limits, Subject& subject, Judgement& judgement,
                Seconds time, const OnStatus& on_status) {
  Soaker soaker(target, limits, subject, judgement, time);
  if (std::optional<Soaker::Failure> failure = soaker.run(on_status)) {
    if (on_status) on_status("shrinking what the soak has found");
    Oracle impatient = soaker.impatient_oracle();
    Oracle judge = soaker.patient_oracle();
    std::tie(subject, judgement) =
        Shrinker(impatient, std::move(failure->subject), std::move(failure->divergence),
                 std::max(time, tuning::kLeastTimeToShrink))
            .shrink(failure->row, judge);
    return soaker.report();
  }
  const SoakReport& report = soaker.report();
  const Doubt& doubt = soaker.last_doubt();
  if (report.undecided > 0)
    judgement.not_compared.push_back(
        {fmt::format("{} of the soak's {} runs", report.undecided, report.undecided + report.runs),
         doubt.detail});
  if (report.undecided > report.runs)
    judgement.give_up({doubt.reason, "in the soak, " + doubt.detail});
  return report;
}

}  // namespace offtrace::harness
