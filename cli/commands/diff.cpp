// offtrace diff: runs programs in every mode, on each target, and compares.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

#include "cli/options/paths.h"
#include "cli/options/program_flags.h"
#include "cli/options/target_flags.h"
#include "cli/terminal/console.h"
#include "cli/terminal/judgement_report.h"
#include "cli/terminal/owner_summary.h"
#include "cli/terminal/progress_line.h"
#include "harness/phpt/judge.h"
#include "support/error.h"
#include "support/files.h"
#include "support/in_order.h"
#include "support/text.h"

namespace offtrace::cli {
namespace {

using harness::Targets;

// From the least to the most pressing. The most pressing decides the exit status.
enum Standing : std::uint8_t {
  kAgrees,
  kInherited,
  kInconclusive,
  kDoesNotParse,
  kUnreadable,
  kDiverges
};
constexpr std::array kExitStatus = {kExitNothingFound, kExitNothingFound, kExitInconclusive,
                                    kExitBadUsage,     kExitBadUsage,     kExitFound};
// A build that cannot parse the program is one to skip.
constexpr int kBisectSkip = 125;
constexpr std::array kBisectStatus = {0, 0, kBisectSkip, kBisectSkip, kExitAbortBisect, 1};

Standing standing_of(const harness::Judgement& judgement) {
  if (judgement.verdict == harness::Verdict::Agree) return kAgrees;
  if (judgement.diverges()) return kDiverges;
  return judgement.reason == harness::Reason::SyntaxError ? kDoesNotParse : kInconclusive;
}

struct Report {
  Standing standing = kAgrees;
  std::string text;
  std::string complaint;
  std::vector<std::string> row;                         // of the table of versions
  std::vector<std::vector<triage::junit::Case>> cases;  // for each target
};

std::string table_of(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string table;
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      table += fmt::format("{:<{}}  ", row[column], widths[column]);
    }
    table += row.back() + "\n";
  }
  return table;
}

// Two builds of one version are told apart by their paths.
std::vector<std::string> table_heading(const Targets& targets) {
  std::vector<std::string> heading = {"file"};
  for (const auto& target : targets) {
    const auto namesakes = std::ranges::count(targets, target->info().name,
                                              [](const auto& each) { return each->info().name; });
    heading.push_back(namesakes == 1 ? target->info().name : target->info().path);
  }
  return heading;
}

class DiffCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("PATH", "", paths_, ".php or .phpt files, folders of them, or -");
    usage.flag("--json", json_, "Print one line of JSON for each file");
    usage.option("--junit", "FILE", junit_file_, "Also write the verdicts as JUnit XML");
    usage.flag(kGitBisectFlag, git_bisect_,
               "Exit as `git bisect run` expects: 125 if the build cannot be judged");
    program_.describe(usage);
    target_.describe_baseline(usage);
    target_.describe(usage);
    usage.examples = {
        "offtrace diff bug.php --php sapi/cli/php",
        "offtrace diff --php php -- vendor/bin/phpunit",
        "offtrace diff --php php-fpm8.2 --request-list requests.txt -- public/index.php",
        "offtrace diff --php php-fpm8.2 --connect db:3306 --request-list a.har -- index.php",
        "offtrace diff tests/ --php php8.2 --php php8.5",
        "offtrace diff bug.php --php php --wrapper 'valgrind -q --undef-value-errors=no'",
        "offtrace diff corpus/ --fault stale-flags"};
  }

  int run() override {
    if (!junit_file_.empty()) reserve_junit_file(junit_file_, "diff");
    const std::vector<std::string> files = harness::list_inputs(program_.or_script(paths_));
    shows_runs_ = files.size() == 1;
    Targets targets;
    try {
      targets = target_.open_all();
    } catch (const harness::BrokenBinary& error) {
      if (!git_bisect_) throw;
      complain(error.what());
      return kBisectSkip;
    }
    program_.check(*targets.front());
    for (const auto& target : targets) announce_side_effects(*target);
    std::vector<Targets> jobs =
        clones_of_each(targets, std::min<std::size_t>(target_.jobs(), files.size()) - 1);
    jobs.insert(jobs.begin(), std::move(targets));
    table_ = {table_heading(jobs.front())};
    for (const std::string& name : std::span(table_.front()).subspan(1)) suites_.push_back({name});
    const Targets baselines = clones_of(target_.open_baseline().get(), jobs.size());

    support::publish_in_order(
        files.size(), jobs.size(),
        [&](std::size_t index, unsigned job) {
          return examine(files[index], jobs[job], baselines[job].get());
        },
        [&](Report report) { publish(std::move(report)); });
    if (!json_ && jobs.front().size() > 1) print("\n" + table_of(table_));
    if (!json_ && files.size() > 1) print_summary(files.size());
    if (!junit_file_.empty()) support::write_file(junit_file_, triage::junit::to_xml(suites_));
    return (git_bisect_ ? kBisectStatus : kExitStatus)[most_pressing_];
  }

 private:
  Report examine(const std::string& file, const Targets& targets, harness::Target* baseline) const {
    try {
      return judge(program_.read(file), targets, baseline);
    } catch (const support::Error& error) {
      Report report{.standing = kUnreadable, .complaint = harness::naming(file, error.what())};
      report.cases.assign(targets.size(), {{file, triage::junit::Result::Error, error.what()}});
      if (!json_) return report;
      report.text = json_line({{"file", support::valid_utf8(file)},
                               {"verdict", "inconclusive"},
                               {"reason", "unreadable input"},
                               {"detail", support::valid_utf8(error.what())},
                               {"not_compared", nlohmann::ordered_json::array()},
                               {"runs", nlohmann::ordered_json::array()}});
      return report;
    }
  }

  Report judge(const harness::Input& given, const Targets& targets,
               harness::Target* baseline) const {
    Report report{.row = {support::printable(given.name)}};
    nlohmann::ordered_json all;
    std::size_t deciding = 0;
    for (const auto& target : targets) {
      // A bisection asks whether the modes differ, and old commits may well print otherwise.
      const harness::Judged judged =
          judge_input(given, *target, baseline,
                      {.limits = program_.limits(target_),
                       .exhaustive = true,
                       .on_status = shows_runs_ ? progress_.on_status() : nullptr},
                      /*heeds_expectation=*/!git_bisect_);
      const auto& [input, judgement, is_inherited, safeties, speeds] = judged;
      const std::string text = report_text(input, *target, judgement) + summary_text(judged);
      report.cases.push_back(junit_cases(judged, without_colour(text)));
      if (const Standing standing = is_inherited ? kInherited : standing_of(judgement);
          standing > report.standing) {
        report.standing = standing;
        deciding = all.size();
      }
      report.row.push_back(short_verdict(judgement));
      if (json_) {
        all.push_back(report_json(input, *target, judgement));
        all.back().update(summary_json(judged));
        if (baseline != nullptr && judgement.diverges()) all.back()["inherited"] = is_inherited;
      } else if (is_inherited) {
        report.text += support::printable(
            fmt::format("{}: no failure: {} on {}, but the baseline gets it wrong too\n",
                        given.name, short_verdict(judgement), target->info().name));
      } else if (targets.size() == 1 || judgement.verdict != harness::Verdict::Agree) {
        report.text += text;
      }
    }
    if (json_) {
      nlohmann::ordered_json line = all[deciding];
      if (targets.size() > 1) line["targets"] = std::move(all);
      report.text = json_line(line);
    }
    return report;
  }

  void publish(Report report) {
    progress_.clear();
    if (!report.complaint.empty()) complain(report.complaint);
    print(report.text);
    if (!report.row.empty()) table_.push_back(std::move(report.row));
    for (std::size_t index = 0; index < report.cases.size(); ++index)
      std::ranges::move(report.cases[index], std::back_inserter(suites_[index].cases));
    ++counts_[report.standing];
    most_pressing_ = std::max(most_pressing_, report.standing);
  }

  void print_summary(std::size_t files) const {
    print(fmt::format(
        "\n{} files: {} agree, {} diverge, {} inconclusive{}{}\n", files, counts_[kAgrees],
        counts_[kDiverges], counts_[kInconclusive] + counts_[kDoesNotParse],
        counts_[kInherited] == 0 ? "" : fmt::format(", {} as on the baseline", counts_[kInherited]),
        counts_[kUnreadable] == 0 ? "" : fmt::format(", {} unreadable", counts_[kUnreadable])));
  }

  std::vector<std::string> paths_;
  std::string junit_file_;
  bool json_ = false;
  bool git_bisect_ = false;
  ProgramFlags program_;
  TargetFlags target_;
  bool shows_runs_ = false;
  mutable ProgressLine progress_;

  std::vector<std::vector<std::string>> table_;
  std::vector<triage::junit::Suite> suites_;
  std::array<std::size_t, kExitStatus.size()> counts_{};
  Standing most_pressing_ = kAgrees;
};

}  // namespace

std::unique_ptr<Command> make_diff() {
  return std::make_unique<DiffCommand>();
}

}  // namespace offtrace::cli
