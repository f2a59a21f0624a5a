// offtrace replay: checks a corpus against its expectations, on each target.
#include "harness/phpt/replay.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/options/paths.h"
#include "cli/options/target_flags.h"
#include "cli/terminal/console.h"
#include "cli/terminal/judgement_report.h"
#include "support/files.h"
#include "support/in_order.h"
#include "support/text.h"
#include "triage/reports/junit.h"

namespace offtrace::cli {
namespace {

namespace junit = triage::junit;
using harness::Status;
using support::printable;

struct EntryReport {
  std::string file;
  Status status = Status::Inconclusive;
  std::string detail;
  std::string evidence;  // of a divergence: where the outputs part, and how to see it
  bool is_unreadable = false;
  bool jit_ran = false;
  support::Seconds elapsed{};
};

class ReplayCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("PATH", "", paths_, ".phpt or .php files, folders of them, or -").required = true;
    usage.option("--junit", "FILE", junit_file_, "Also write the results as JUnit XML");
    usage.flag("--strict", strict_,
               "Fail if a known failure passes, so that its mark gets removed");
    usage.flag("--json", json_, "Print one line of JSON for each entry and target");
    target_.describe_baseline(usage);
    target_.describe(usage);
    usage.examples = {"offtrace replay corpus/",
                      "offtrace replay corpus/ --php sapi/cli/php --junit replay.xml",
                      "offtrace replay corpus/faults --fault stale-flags --strict"};
  }

  int run() override {
    if (!junit_file_.empty()) reserve_junit_file(junit_file_, "replay");
    const std::vector<std::string> files = harness::list_inputs(paths_);
    if (std::count(files.begin(), files.end(), "-") != 0)
      standard_input_ = harness::read_input("-");
    baseline_ = target_.open_baseline();
    for (const auto& target : target_.open_all()) replay_on(*target, files);
    if (!junit_file_.empty()) support::write_file(junit_file_, junit::to_xml(suites_));
    if (failed_) return kExitFound;
    if (unreadable_) return kExitBadUsage;
    return inconclusive_ ? kExitInconclusive : kExitNothingFound;
  }

 private:
  void replay_on(const harness::Target& target, const std::vector<std::string>& files) {
    const harness::TargetInfo& info = target.info();
    suites_.push_back({info.name});
    if (!info.jit_problem.empty()) return refuse_to_pass(info.jit_problem);

    announce_side_effects(target);
    const harness::Targets jobs =
        clones_of(&target, std::min<std::size_t>(target_.jobs(), files.size()));
    const harness::Targets baselines = clones_of(baseline_.get(), jobs.size());

    std::array<std::size_t, harness::kStatusNames.size()> counts{};
    bool jit_ran = false;
    support::publish_in_order(
        files.size(), jobs.size(),
        [&](std::size_t index, unsigned job) {
          return examine(files[index], *jobs[job], baselines[job].get());
        },
        [&](const EntryReport& report) {
          ++counts[static_cast<std::size_t>(report.status)];
          jit_ran |= report.jit_ran;
          json_ ? print_as_json(report, info) : print_as_text(report);
          record(report);
        });

    std::vector<std::string> totals;
    for (std::size_t status = 0; status < counts.size(); ++status) {
      if (counts[status] == 0 && status > static_cast<std::size_t>(Status::Regressed)) continue;
      totals.push_back(fmt::format("{} {}", counts[status], harness::kStatusNames[status]));
    }
    if (!json_) print(fmt::format("On {}: {}\n", info.name, support::join(totals, ", ")));
    if (!jit_ran) refuse_to_pass(fmt::format("no entry ran JIT code on {}", info.name));
  }

  EntryReport examine(const std::string& file, harness::Target& target,
                      harness::Target* baseline) const {
    const support::Stopwatch stopwatch;
    try {
      harness::Input input = file == "-" ? standard_input_ : harness::read_input(file);
      const harness::Limits limits = target_.limits(harness::kGenerousLimits);
      const auto [status, detail, judgement, subject] =
          harness::replay(input, target, baseline, limits);
      input.subject = subject;
      return {.file = file,
              .status = status,
              .detail = detail,
              .evidence = judgement.diverges() ? evidence_text(input, target, judgement) : "",
              .jit_ran = judgement.jit_ran(),
              .elapsed = stopwatch.elapsed()};
    } catch (const support::Error& error) {
      return {.file = file, .detail = error.what(), .is_unreadable = true};
    }
  }

  static void print_as_json(const EntryReport& report, const harness::TargetInfo& info) {
    print_json({{"file", support::valid_utf8(report.file)},
                {"target", info.name},
                {"status", name_of(report.status)},
                {"detail", support::valid_utf8(report.detail)},
                {"jit_ran", report.jit_ran},
                {"seconds", report.elapsed.count()}});
  }

  static void print_as_text(const EntryReport& report) {
    if (report.is_unreadable) return complain(harness::naming(report.file, report.detail));
    if (report.status == Status::Passed) return;
    const bool regressed = report.status == Status::Regressed;
    const bool expected = report.status == Status::KnownFailure || report.status == Status::Skipped;
    const Colour colour = regressed ? Colour::Red : expected ? Colour::Dim : Colour::Yellow;
    print(fmt::format("{}: {}{}\n{}", printable(report.file), paint(colour, name_of(report.status)),
                      report.detail.empty() ? "" : ": " + printable(report.detail),
                      regressed ? report.evidence : ""));
  }

  junit::Result result_of(Status status) const {
    switch (status) {
      case Status::Passed: return junit::Result::Pass;
      case Status::NowFixed: return strict_ ? junit::Result::Failure : junit::Result::Pass;
      case Status::Regressed: return junit::Result::Failure;
      case Status::KnownFailure:
      case Status::Skipped: return junit::Result::Skipped;
      case Status::Inconclusive: break;
    }
    return junit::Result::Error;
  }

  void record(const EntryReport& report) {
    const junit::Result result = result_of(report.status);
    failed_ |= result == junit::Result::Failure;
    inconclusive_ |= result == junit::Result::Error;
    unreadable_ |= report.is_unreadable;
    std::string message(report.status == Status::Passed ? "" : name_of(report.status));
    message += (message.empty() || report.detail.empty() ? "" : ": ") + report.detail;
    suites_.back().cases.push_back(
        {report.file, result, message, report.evidence, report.elapsed.count()});
  }

  void refuse_to_pass(const std::string& reason) {
    complain(reason + ", so the replay proves nothing");
    suites_.back().cases.push_back({"JIT code runs", junit::Result::Error, reason});
    inconclusive_ = true;
  }

  std::vector<std::string> paths_;
  std::string junit_file_;
  bool strict_ = false;
  bool json_ = false;
  TargetFlags target_;

  harness::Input standard_input_;
  std::unique_ptr<harness::Target> baseline_;
  std::vector<junit::Suite> suites_;
  bool failed_ = false;
  bool unreadable_ = false;
  bool inconclusive_ = false;
};

}  // namespace

std::unique_ptr<Command> make_replay() {
  return std::make_unique<ReplayCommand>();
}

}  // namespace offtrace::cli
