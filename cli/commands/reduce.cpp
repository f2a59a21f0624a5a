// offtrace reduce: shrinks one program, for as long as it diverges or a script finds it
// interesting.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/options/program_flags.h"
#include "cli/terminal/judgement_report.h"
#include "cli/terminal/progress_line.h"
#include "triage/application/commands.h"

namespace offtrace::cli {
namespace {

using nlohmann::ordered_json;
using reducers::JobResult;
using support::valid_utf8;

// For the first run of a test script, which may build or start something slow.
constexpr support::Seconds kScriptTimeout{300};

std::string files_text(const JobResult& result) {
  std::string text;
  if (result.files.size() > 1) text += "  its files: " + support::join(result.files, " ") + "\n";
  if (!result.literals.empty())
    text += "  check these before you post it: " + support::join(result.literals, " ") + "\n";
  if (!result.warning.empty()) text += "  " + result.warning + "\n";
  return support::printable(text);
}

ordered_json result_json(const JobResult& result, const harness::Target* target, double seconds) {
  const reducers::Reduction& reduction = result.reduction;
  ordered_json json = {{"out", valid_utf8(result.files.front())},
                       {"ini", reduction.best.configuration.ini},
                       {"tokens_before", reduction.tokens_before},
                       {"tokens_after", reduction.tokens_after},
                       {"tests", reduction.tests},
                       {"seconds", seconds},
                       {"notes", reduction.notes},
                       {"ran_out_of_time", reduction.ran_out_of_time},
                       {"files", ordered_json::array()},
                       {"literals", result.literals}};
  for (const std::string& file : result.files) json["files"].push_back(valid_utf8(file));
  if (reduction.judgement.runs.empty()) return json;

  json.update(report_json(result.input, *target, reduction.judgement));
  for (const char* field : {"file", "verdict", "line"}) json.erase(field);
  json.update(
      {{"requests", reduction.best.subject.requests}, {"other_bugs", ordered_json::array()}});
  for (const auto& [file, judgement] : result.other_bugs) {
    json["other_bugs"].push_back({{"repro", valid_utf8(file)},
                                  {"kind", name_of(judgement.kind)},
                                  {"ini", judgement.failing().configuration.ini}});
  }
  return json;
}

class ReduceCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("FILE", "", files_, "A .php or .phpt file, or -, unless a command follows --")
        .repeatable = false;
    usage.option("-o,--out", "FILE", options_.out, "Where the best result so far is kept")
        .required = true;
    usage.option("--test", "CMD", options_.test,
                 "Judge by this script instead of a target: exit status 0 means interesting, and "
                 "the candidate is in its working folder under the input's name");
    usage.option("--time", "TIME", options_.time,
                 "Stop with the best so far after about this long");
    usage.flag("--keep-settings", options_.keeps_settings,
               "Do not move the settings towards their defaults");
    usage.flag("--json", json_, "Print the result as JSON");
    program_.describe(usage);
    target_.describe(usage);
    usage.examples = {"offtrace reduce bug.php --out small.php --php sapi/cli/php",
                      "offtrace reduce --php php --out small.php -- vendor/bin/phpunit",
                      "offtrace reduce bug.phpt --out small.phpt --php php",
                      "offtrace reduce bug.php --out small.php --test ./interesting.sh"};
  }

  int run() override {
    file_ = program_.or_script(files_).front();
    harness::Input input = program_.read(file_);
    const bool has_test = !options_.test.empty();
    if (has_test && support::trim(options_.test).empty())
      throw support::Error("--test needs a command");
    if (has_test && program_.is_application())
      throw support::Error("--test judges one file, and no command or site");
    is_application_ = input.subject.is_command |=
        !has_test && (program_.is_application() || triage::is_phar_file(file_));
    options_.limits =
        has_test ? target_.limits({.timeout = kScriptTimeout}) : program_.limits(target_);
    options_.jobs = target_.jobs();
    options_.on_status = progress_.on_status();
    options_.on_note = [this](std::string_view note) {
      progress_.clear();
      complain(note);
    };
    reducers::Job job(std::move(input), options_);

    std::unique_ptr<harness::Target> target;
    JobResult result = job.within_time([&] {
      if (has_test) return job.by_script();
      target = target_.open_one();
      program_.check(*target);
      announce_side_effects(*target, "thousands of times if it diverges");
      return is_application_ ? triage::reduce_application(job, *target) : job.on_target(*target);
    });
    progress_.clear();
    switch (result.end) {
      case JobResult::End::NoDivergence: return refuse(result, *target);
      case JobResult::End::NotInteresting:
        return give_up("nothing to reduce", "not interesting", result.why);
      case JobResult::End::NoProgress: return give_up("no progress", "no progress", result.why);
      case JobResult::End::Reduced: break;
    }
    return report(result, target.get(), job.elapsed().count());
  }

 private:
  int give_up(std::string_view outcome, std::string_view reason, const std::string& why) const {
    complain(fmt::format("{}: {}: {}", file_, outcome, why));
    if (json_)
      print_json({{"file", valid_utf8(file_)},
                  {"verdict", "inconclusive"},
                  {"reason", reason},
                  {"detail", why}});
    return kExitInconclusive;
  }

  int refuse(const JobResult& result, const harness::Target& target) const {
    const harness::Judgement& judgement = result.reduction.judgement;
    const bool agrees = judgement.verdict == harness::Verdict::Agree;
    const std::string why = agrees ? fmt::format("every mode agrees on {}{}", target.info().name,
                                                 judgement.jit_ran() ? "" : ", but no JIT code ran")
                                   : judgement.why_inconclusive();
    complain(fmt::format("{}: nothing to reduce: {}", result.input.location(judgement.line), why));
    if (json_) print_json(report_json(result.input, target, judgement));
    return agrees ? kExitInconclusive : exit_status_for(judgement);
  }

  int report(JobResult& result, const harness::Target* target, double seconds) const {
    reducers::Reduction& reduction = result.reduction;
    if (reduction.ran_out_of_time) {
      reduction.notes.insert(
          reduction.notes.begin(),
          fmt::format("time ran out, and this is the best so far{}",
                      is_application_ ? "; the same command goes on from it" : ""));
    }
    for (const std::string& note : reduction.notes) complain(file_ + ": " + note);
    if (json_) {
      print_json(result_json(result, target, seconds));
    } else {
      print(fmt::format("{}: reduced from {} to {} tokens, with {} tests in {:.1f} s\n",
                        support::printable(options_.out), reduction.tokens_before,
                        reduction.tokens_after, reduction.tests, seconds));
      if (!reduction.judgement.runs.empty())
        print(report_text(result.input, *target, reduction.judgement));
      print(files_text(result));
    }
    if (!is_application_ || reduction.tokens_after < reduction.tokens_before)
      return kExitNothingFound;
    complain(file_ + ": no progress: it is right without any one of its parts");
    return kExitInconclusive;
  }

  std::vector<std::string> files_;
  std::string file_;
  reducers::JobOptions options_;
  bool is_application_ = false;
  bool json_ = false;
  ProgramFlags program_;
  TargetFlags target_;
  ProgressLine progress_;
};

}  // namespace

std::unique_ptr<Command> make_reduce() {
  return std::make_unique<ReduceCommand>();
}

}  // namespace offtrace::cli
