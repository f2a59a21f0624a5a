// offtrace reduce: shrinks one program, for as long as it diverges or a script finds it
// interesting.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

#include "cli/application_files.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/inquiry.h"
#include "cli/judgement_report.h"
#include "cli/program_flags.h"
#include "cli/progress_line.h"
#include "cli/reduction_files.h"
#include "cli/target_flags.h"
#include "engine/syntax/parser.h"
#include "harness/admission.h"
#include "reducers/application/survivors.h"
#include "reducers/packing.h"
#include "reducers/script.h"
#include "support/deadline.h"
#include "support/disruption.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/text.h"
#include "triage/diagnosis/exposure.h"

namespace offtrace::cli {
namespace {

using nlohmann::ordered_json;
using reducers::Reduction;
using support::valid_utf8;

// For the first run of a test script, which may build or start something slow.
constexpr support::Seconds kScriptTimeout{300};

// Past --time, a reduction gets this long, or this share of its time, to tidy and confirm its
// result. Then it is stopped even in the middle of a run.
constexpr support::Seconds kLeastOvertime{2};
constexpr double kShareOfOvertime = 0.05;

// Any other syntax error is for the target or the script to judge.
void refuse_past_limits(const Input& input) {
  try {
    syntax::parse(input.subject.script);
  } catch (const syntax::LimitError& error) {
    throw support::Error(input.location(error.line()) + ": " + error.what());
  } catch (const syntax::SyntaxError&) {
    return;
  }
}

std::string why_not_interesting(const support::ProcessResult& result) {
  const std::string_view said = support::trim(result.errors);
  const std::string last_words =
      said.empty() ? "" : fmt::format(" ({})", said.substr(said.rfind('\n') + 1));
  switch (result.end) {
    case support::ProcessResult::End::Exited:
      return fmt::format("exits with {}{}", result.exit_code, last_words);
    case support::ProcessResult::End::Signalled:
      return "dies of " + support::signal_name(result.signal);
    case support::ProcessResult::End::TimedOut: return "runs past its time-out";
    case support::ProcessResult::End::OutputLimit: return "prints too much";
  }
  return {};
}

std::string files_text(const std::vector<std::string>& paths,
                       const std::vector<std::string>& literals) {
  std::string text;
  if (paths.size() > 1) text += "  its files: " + support::join(paths, " ") + "\n";
  if (!literals.empty())
    text += "  check these before you post it: " + support::join(literals, " ") + "\n";
  return support::printable(text);
}

class ReduceCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("FILE", "", files_, "A .php or .phpt file, or -, unless a command follows --")
        .repeatable = false;
    usage.option("-o,--out", "FILE", out_, "Where the best result so far is kept").required = true;
    usage.option("--test", "CMD", test_,
                 "Judge by this script instead of a target: exit status 0 means interesting, and "
                 "the candidate is in its working folder under the input's name");
    usage.option("--time", "TIME", time_, "Stop with the best so far after about this long");
    usage.flag("--keep-settings", keep_settings_,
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
    input_ = program_.read(file_);
    if (!test_ && is_phar_file(file_)) input_.subject.is_command = true;
    const ReductionFiles files(input_, out_, test_.value_or(""));
    if (is_application() && test_) throw support::Error("--test judges one file, and no command");
    if (!is_application()) refuse_past_limits(input_);
    try {
      std::optional<support::Deadline> deadline;
      if (time_) deadline.emplace(*time_ + std::max(kLeastOvertime, kShareOfOvertime * *time_));
      if (is_application()) return reduce_application();
      return test_ ? reduce_by_script(files, *test_) : reduce_on_target(files);
    } catch (const support::OutOfTime&) {
      return report_cut_short();
    } catch (const support::Interrupted&) {
      progress_.clear();
      if (has_saved_) complain("interrupted; the best result so far is in " + out_);
      throw;
    } catch (const support::Disruption&) {
      progress_.clear();
      if (has_saved_) complain("the best result so far is in " + out_);
      throw;
    }
  }

 private:
  // What --out holds, for a report on a reduction that did not come to its end.
  struct Saved {
    Reduction reduction;  // without a judgement
    std::vector<std::string> paths;
    std::vector<std::string> literals;
  };

  bool is_application() const { return input_.subject.is_command; }

  int reduce_on_target(const ReductionFiles& files) {
    const std::unique_ptr<harness::Target> target = target_.open_one();
    const harness::Limits limits = target_.limits(harness::kGenerousLimits);
    announce_side_effects(*target, "thousands of times if it diverges");
    harness::Admission admission = admit(input_.subject, input_.test, *target, limits);
    input_.subject = admission.subject;
    files.check_not_loaded(*target, limits);
    const harness::Judgement judgement =
        admission.judge(*target, {.limits = limits, .exhaustive = true});
    if (!judgement.diverges()) return refuse(*target, judgement);
    input_.subject = admission.subject;

    reducers::ReduceOptions options = options_for(files, target.get());
    ordered_json others = ordered_json::array();
    options.on_other_bug = [&](const reducers::OtherBug& bug) {
      const std::string path = files.save_other(bug);
      progress_.clear();
      complain(fmt::format("met another bug, {}, and saved it as {}", short_verdict(bug.judgement),
                           path));
      others.push_back({{"repro", valid_utf8(path)},
                        {"kind", name_of(bug.judgement.kind)},
                        {"ini", bug.judgement.failing().configuration.ini}});
    };
    Reduction reduction = reducers::reduce(*target, input_.subject, judgement, options);

    const Input result = files.read_result(reduction.best, *target, options.limits);
    const harness::Configuration& failing = reduction.best.configuration;
    // Some bugs hang on the layout of the heap, and so on the length of the script's path.
    if (!harness::Oracle(*target, {.limits = options.limits})
             .glance(result.subject, {&failing, 1})
             .diverges())
      reduction.notes.push_back(
          fmt::format("the result depends on where it lies, and goes right as {}", out_));

    ordered_json json = report_json(result, *target, reduction.judgement);
    for (const char* field : {"file", "verdict", "line"}) json.erase(field);
    json["other_bugs"] = std::move(others);
    const std::vector<std::string> literals = literals_of(reduction.best, target.get());
    json["literals"] = literals;
    return report(reduction, json,
                  report_text(result, *target, reduction.judgement) + files_text({}, literals));
  }

  int reduce_application() {
    const std::unique_ptr<harness::Target> target = target_.open_one();
    program_.check(*target);
    announce_side_effects(*target, "thousands of times if it diverges");
    Inquiry inquiry(*target, input_, program_.limits(target_), out_ + ".resume", progress_);
    input_ = inquiry.input();
    const ApplicationFiles files(out_, input_.subject, inquiry.sources());
    if (!inquiry.has_begun_to_reduce()) {
      if (!inquiry.judgement().diverges()) return refuse(*target, inquiry.judgement());
      files.save_start(input_.subject);
    }
    has_saved_ = true;
    const std::size_t tokens_before = inquiry.count_tokens();
    const auto on_progress = [&](const reducers::Progress& progress) {
      // A copy of the sources starts out larger than they are.
      if (progress.improved && reducers::count_tokens(progress.best.subject) < tokens_before)
        note_saved(progress, tokens_before, files.save(progress.best.subject), target.get());
    };
    const std::optional<Reduction> reduction =
        inquiry.reduce(files.stem(), {.jobs = target_.jobs(),
                                      .time_limit = time_left(),
                                      .reduce_settings = !keep_settings_,
                                      .on_progress = on_progress});
    const bool ran_out_of_time = reduction && reduction->ran_out_of_time;
    if (ran_out_of_time && reduction->tokens_after >= tokens_before) return report_cut_short();
    if (!reduction) {
      inquiry.finish();
      return give_up("it goes wrong only in its own tree, and not in a copy of its sources");
    }

    const harness::Subject& subject = reduction->best.subject;
    const Input result = {files.script(), subject};
    ordered_json json = report_json(result, *target, reduction->judgement);
    for (const char* field : {"file", "verdict", "line"}) json.erase(field);
    json["other_bugs"] = ordered_json::array();
    const std::vector<std::string> paths = files.save_result(*reduction, target->profile());
    const std::vector<std::string> literals = literals_of(reduction->best, target.get());
    json.update({{"out", valid_utf8(paths.front())},
                 {"files", paths},
                 {"requests", subject.requests},
                 {"literals", literals}});
    std::string text =
        report_text(result, *target, reduction->judgement) + files_text(paths, literals);
    const harness::Family& family = target->info().family;
    const std::string risk = security_risk(
        family, reduction->judgement.kind,
        triage::find_exposure(*target, subject, reduction->judgement, harness::kGenerousLimits));
    if (!risk.empty()) text += fmt::format("  {} Read {} first.\n", risk, family.security_policy);
    if (!ran_out_of_time) inquiry.finish();
    if (reduction->tokens_after < reduction->tokens_before) return report(*reduction, json, text);
    report(*reduction, json, text);
    complain(file_ + ": no progress: it is right without any one of its parts");
    return kExitInconclusive;
  }

  // The code of a single file is the user's to know, and only what it is given may surprise them.
  std::vector<std::string> literals_of(const reducers::Reproducer& result,
                                       const harness::Target* target) const {
    if (target == nullptr || !target->info().has_whole_language) return {};
    return is_application() ? reducers::surviving_literals(target->profile(), result)
                            : reducers::given_literals(target->profile(), result);
  }

  std::optional<support::Seconds> time_left() const {
    return time_ ? std::optional(*time_ - stopwatch_.elapsed()) : std::nullopt;
  }

  void note_saved(const reducers::Progress& progress, std::size_t tokens_before,
                  std::vector<std::string> paths, const harness::Target* target) {
    has_saved_ = true;
    if (!time_) return;
    saved_ = {{.best = progress.best,
               .tokens_before = tokens_before,
               .tokens_after = reducers::count_tokens(progress.best.subject),
               .tests = progress.tests,
               .ran_out_of_time = true},
              std::move(paths),
              literals_of(progress.best, target)};
  }

  int report_cut_short() const {
    if (!saved_ || saved_->reduction.tokens_after >= saved_->reduction.tokens_before)
      return give_up("time ran out before it found a smaller program; give a longer --time");
    Reduction reduction = saved_->reduction;
    reduction.notes.emplace_back("the result was neither tidied nor confirmed in fresh processes");
    return report(reduction,
                  {{"out", valid_utf8(saved_->paths.front())},
                   {"files", saved_->paths},
                   {"literals", saved_->literals}},
                  files_text(saved_->paths, saved_->literals));
  }

  int give_up(std::string_view why) const {
    progress_.clear();
    complain(fmt::format("{}: no progress: {}", file_, why));
    if (json_)
      print_json({{"file", valid_utf8(file_)},
                  {"verdict", "inconclusive"},
                  {"reason", "no progress"},
                  {"detail", why}});
    return kExitInconclusive;
  }

  int refuse(const harness::Target& target, const harness::Judgement& judgement) const {
    progress_.clear();
    const bool agrees = judgement.verdict == harness::Verdict::Agree;
    const std::string why = agrees ? fmt::format("every mode agrees on {}{}", target.info().name,
                                                 judgement.jit_ran() ? "" : ", but no JIT code ran")
                                   : labelled(name_of(judgement.reason), judgement.detail);
    complain(fmt::format("{}: nothing to reduce: {}", input_.location(judgement.line), why));
    if (json_) print_json(report_json(input_, target, judgement));
    return !agrees && judgement.reason == harness::Reason::SyntaxError ? kExitBadUsage
                                                                       : kExitInconclusive;
  }

  int reduce_by_script(const ReductionFiles& files, const std::string& command) {
    if (support::trim(command).empty()) throw support::Error("--test needs a command");
    const std::string stdin_name = input_.test ? "program.phpt" : "program.php";
    const std::string name =
        file_ == "-" ? stdin_name : std::filesystem::path(file_).filename().native();
    reducers::Script script(
        command, name,
        [&](const reducers::Reproducer& candidate) { return files.like_input(candidate.subject); },
        target_.jobs());
    const reducers::Reproducer start{input_.subject};
    const support::ProcessResult first =
        script.calibrate(start, target_.limits({.timeout = kScriptTimeout}).timeout);
    if (!first.succeeded()) {
      // The shell gives these two when it cannot find or cannot start the command.
      const bool never_ran = first.exit_code == 126 || first.exit_code == 127;
      const std::string why = why_not_interesting(first);
      if (never_ran) throw support::Error("cannot run --test " + command + ": it " + why);
      complain(fmt::format("{}: nothing to reduce: the test {} on the input itself", file_, why));
      if (json_)
        print_json({{"file", valid_utf8(file_)},
                    {"verdict", "inconclusive"},
                    {"reason", "not interesting"}});
      return kExitInconclusive;
    }
    return report(reducers::reduce(script, start, options_for(files, nullptr)),
                  ordered_json::object(), "");
  }

  reducers::ReduceOptions options_for(const ReductionFiles& files, harness::Target* target) {
    const harness::Limits limits = target_.limits(harness::kGenerousLimits);
    const std::size_t tokens_before = reducers::count_tokens(input_.subject);
    const auto on_progress = [this, &files, target, limits,
                              tokens_before](const reducers::Progress& progress) {
      if (progress.improved) {
        files.save(progress.best, target, limits);
        note_saved(progress, tokens_before, {valid_utf8(out_)}, target);
      }
      progress_.show(fmt::format("{} tokens after {} tests: {}", progress.tokens, progress.tests,
                                 progress.pass));
    };
    return {.jobs = target_.jobs(),
            .limits = limits,
            .time_limit = time_left(),
            .reduce_settings = !keep_settings_,
            .on_progress = on_progress};
  }

  int report(const Reduction& reduction, const ordered_json& details,
             const std::string& text) const {
    progress_.clear();
    std::vector<std::string> notes = reduction.notes;
    if (reduction.ran_out_of_time) {
      notes.insert(notes.begin(),
                   fmt::format("time ran out, and this is the best so far{}",
                               is_application() ? "; the same command goes on from it" : ""));
    }
    for (const std::string& note : notes) complain(file_ + ": " + note);
    const double seconds = stopwatch_.elapsed().count();
    if (!json_) {
      print(fmt::format("{}: reduced from {} to {} tokens, with {} tests in {:.1f} s\n{}",
                        support::printable(out_), reduction.tokens_before, reduction.tokens_after,
                        reduction.tests, seconds, text));
      return kExitNothingFound;
    }
    ordered_json json = {{"out", valid_utf8(out_)},
                         {"ini", reduction.best.configuration.ini},
                         {"tokens_before", reduction.tokens_before},
                         {"tokens_after", reduction.tokens_after},
                         {"tests", reduction.tests},
                         {"seconds", seconds},
                         {"notes", notes},
                         {"ran_out_of_time", reduction.ran_out_of_time},
                         {"files", {valid_utf8(out_)}}};
    json.update(details);
    print_json(json);
    return kExitNothingFound;
  }

  std::vector<std::string> files_;
  std::string file_;
  std::string out_;
  std::optional<std::string> test_;
  std::optional<support::Seconds> time_;
  bool keep_settings_ = false;
  bool json_ = false;
  ProgramFlags program_;
  TargetFlags target_;

  support::Stopwatch stopwatch_;
  Input input_;
  mutable ProgressLine progress_;
  bool has_saved_ = false;
  std::optional<Saved> saved_;
};

}  // namespace

std::unique_ptr<Command> make_reduce() {
  return std::make_unique<ReduceCommand>();
}

}  // namespace offtrace::cli
