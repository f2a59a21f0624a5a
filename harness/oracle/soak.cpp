#include "harness/oracle/soak.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/oracle/commands.h"
#include "harness/tuning.h"
#include "support/dropping.h"
#include "support/random.h"
#include "support/text.h"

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

std::set<std::string> messages_in(const Outcome& outcome) {
  std::set<std::string> messages;
  for (const auto& [server, text] : outcome.sent) {
    for (const std::string_view line : support::split_lines(text)) messages.emplace(line);
  }
  return messages;
}

// Keeps a failure, and tries what it can do without.
class Shrinker {
 public:
  Shrinker(Oracle& oracle, Subject subject, Judgement divergence, Seconds time)
      : oracle_(oracle),
        best_(std::move(subject)),
        divergence_(std::move(divergence)),
        row_(divergence_.failing().configuration),
        time_(time) {}

  // `users` is the row that was aged. `judge` confirms the result.
  std::pair<Subject, Judgement> shrink(const Configuration& users, Oracle& judge) && {
    const Subject whole = best_;
    for (bool has_shrunk = true; has_shrunk;) {
      const std::pair before(best_.hash(), row_);
      drop_steps();
      drop_repeats();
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
    if (subject.servers && !std::ranges::includes(messages_, messages_in(judgement.reference())))
      return false;
    if (divergence_.is_noisy) judgement = oracle_.sift(subject, std::move(judgement));
    if (!judgement.diverges() || judgement.kind != divergence_.kind) return false;
    best_ = std::move(subject);
    row_ = std::move(row);
    return true;
  }

  void drop_steps() {
    const Subject before = best_;
    support::drop_what_can_go(before.web_requests.size(), [&](const std::vector<bool>& is_dropped) {
      Subject shorter = before;
      shorter.web_requests = support::kept_of(before.web_requests, is_dropped);
      return !shorter.web_requests.empty() && take_if_wrong(std::move(shorter), row_);
    });
  }

  void drop_repeats() {
    for (const auto count : {&Subject::workers, &Subject::requests}) {
      for (unsigned fewer = 1; fewer < best_.*count; fewer += (fewer + 1) / 2) {
        Subject simpler = best_;
        simpler.*count = fewer;
        take_if_wrong(std::move(simpler), row_);
      }
    }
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
  std::set<std::string> messages_ = messages_in(divergence_.reference());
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

}  // namespace

SoakReport soak(Target& target, const Limits& limits, Subject& subject, Judgement& judgement,
                Seconds time, const OnStatus& on_status) {
  const support::Stopwatch stopwatch;
  const TargetProfile& profile = target.profile();
  const Episodes episodes(target, limits, subject);
  const std::vector<Configuration> rows = rows_to_age(judgement);
  // The oracle would wait long for any application to compile, and a full buffer often means a
  // hang.
  Seconds longest{};
  std::vector<Demand> demands;
  for (const Configuration& row : rows) {
    const Outcome hot = target.run(episodes.make(tuning::kFewestVisits, nullptr).subject,
                                   profile.unbounded(row), {.limits = limits, .audits = true});
    demands.push_back(
        {hot.audit.value_or(Audit()).code_bytes, hot.jit.root_traces + hot.jit.side_traces});
    longest = std::max(longest, hot.elapsed);
  }
  Oracle oracle(target,
                {.limits = limits,
                 .time_to_compile = tuning::kTimeToCompile + tuning::kTimeFactor * longest});
  Oracle impatient(target, {.limits = limits, .time_to_compile = 2 * longest});
  SoakReport report;
  if (rows.front().mode != Mode::Optimizer)
    report.capacities = profile.capacities(rows.front(), demands.front());

  Doubt last_doubt = {Reason::NoWork};
  for (std::uint64_t number = 0; number == 0 || stopwatch.elapsed() < time; ++number) {
    support::Random random(number);
    const double room =
        std::min(tuning::kLongestEpisode, time / 10) / judgement.reference().elapsed;
    const int most =
        static_cast<int>(std::clamp<double>(room, tuning::kFewestVisits, tuning::kMostVisits));
    const Episode episode = episodes.make(
        random.between(tuning::kFewestVisits, random.between(tuning::kFewestVisits, most)),
        &random);
    const Outcome reference = oracle.run_reference(episode.subject);
    for (int turn = 0; turn < tuning::kRunsOfEpisode && (turn == 0 || stopwatch.elapsed() < time);
         ++turn) {
      if (on_status)
        on_status(fmt::format("soaking: {} requests in {:.0f} s", report.requests,
                              stopwatch.elapsed().count()));
      // Far more goes wrong in the first, whose code outlives the files that it came from.
      const std::size_t which = random.percent(75) ? 0 : random.below(rows.size());
      const Configuration aged = profile.aged(rows[which], demands[which], random.next());
      Judgement found =
          oracle.sift(episode.subject, oracle.compare(episode.subject, reference, {&aged, 1}));
      if (found.verdict == Verdict::Agree && !found.runs.back().outcome.gaps.empty())
        found.give_up(found.runs.back().outcome.gaps.front());
      if (found.verdict == Verdict::Inconclusive) {
        ++report.undecided;
        last_doubt = {found.reason, found.detail};
        continue;
      }
      ++report.runs;
      report.requests += episode.requests;
      report.deploys += episode.deploys;
      report.resets += episode.resets;
      report.elapsed = stopwatch.elapsed();
      if (!found.diverges()) continue;
      report.has_failed = true;
      if (on_status) on_status("shrinking what the soak has found");
      std::tie(subject, judgement) = Shrinker(impatient, episode.subject, std::move(found),
                                              std::max(time, tuning::kLeastTimeToShrink))
                                         .shrink(rows[which], oracle);
      return report;
    }
  }
  report.elapsed = stopwatch.elapsed();
  if (report.undecided > 0)
    judgement.not_compared.push_back(
        {fmt::format("{} of the soak's {} runs", report.undecided, report.undecided + report.runs),
         last_doubt.detail});
  if (report.undecided > report.runs)
    judgement.give_up({last_doubt.reason, "in the soak, " + last_doubt.detail});
  return report;
}

}  // namespace offtrace::harness
