#include "reducers/files/job.h"

#include <fmt/core.h>

#include "engine/syntax/parser.h"
#include "harness/phpt/admission.h"
#include "reducers/application/survivors.h"
#include "reducers/packing.h"
#include "reducers/script.h"
#include "support/deadline.h"
#include "support/disruption.h"
#include "support/interrupt.h"

namespace offtrace::reducers {
namespace {

// Past --time, a reduction gets this long, or this share of its time, to tidy and confirm its
// result. Then it is stopped even in the middle of a run.
constexpr support::Seconds kLeastOvertime{2};
constexpr double kShareOfOvertime = 0.05;

// Any other syntax error is for the target or the script to judge.
void refuse_past_limits(const harness::Input& input) {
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

}  // namespace

Job::Job(harness::Input input, JobOptions options)
    : input_(std::move(input)),
      options_(std::move(options)),
      files_(input_, options_.out, options_.test) {
  if (!input_.subject.is_command) refuse_past_limits(input_);
}

JobResult Job::on_target(harness::Target& target) {
  const harness::Limits& limits = options_.limits;
  harness::Admission admission = admit(input_.subject, input_.test, target, limits);
  input_.subject = admission.subject;
  files_.check_not_loaded(target, limits);
  const harness::Judgement judgement =
      admission.judge(target, {.limits = limits, .exhaustive = true});
  if (!judgement.diverges())
    return {JobResult::End::NoDivergence, "", input_, {.judgement = judgement}};
  input_.subject = admission.subject;

  JobResult result = {.files = {options_.out}};
  ReduceOptions options = options_that_save_to_out(&target);
  options.on_other_bug = [&](const OtherBug& bug) {
    const harness::Symptom symptom = bug.judgement.symptom();
    options_.on_note(
        fmt::format("met another bug, diverge ({}, {}), and saved it as {}", name_of(symptom.kind),
                    name_of(symptom.mode),
                    result.other_bugs.emplace_back(files_.save_other(bug), bug.judgement).first));
  };
  result.reduction = reduce(target, input_.subject, judgement, options);
  const Reproducer& best = result.reduction.best;
  result.input = files_.read_result(best, target, limits);
  result.literals = literals_of(best, &target);
  // Some bugs hang on the layout of the heap, and so on the length of the script's path.
  if (!harness::Oracle(target, {.limits = limits})
           .glance(result.input.subject, {&best.configuration, 1})
           .diverges())
    result.reduction.notes.push_back("the result depends on where it lies, and goes right as " +
                                     options_.out);
  return result;
}

JobResult Job::by_script() {
  const std::string stdin_name = input_.test ? "program.phpt" : "program.php";
  Script script(
      options_.test,
      input_.name == "-" ? stdin_name : std::filesystem::path(input_.name).filename().native(),
      [&](const Reproducer& candidate) { return files_.like_input(candidate.subject); },
      options_.jobs);
  const Reproducer start{input_.subject};
  const support::ProcessResult first = script.calibrate(start, options_.limits.timeout);
  if (first.succeeded())
    return {.reduction = reduce(script, start, options_that_save_to_out(nullptr)),
            .files = {options_.out}};
  const std::string why = why_not_interesting(first);
  // The shell gives these two when it cannot find or cannot start the command.
  if (first.exit_code == 126 || first.exit_code == 127)
    throw support::Error("cannot run --test " + options_.test + ": it " + why);
  return {JobResult::End::NotInteresting, fmt::format("the test {} on the input itself", why)};
}

JobResult Job::within_time(const std::function<JobResult()>& work) {
  try {
    std::optional<support::Deadline> deadline;
    if (const std::optional<support::Seconds>& time = options_.time)
      deadline.emplace(*time - elapsed() + std::max(kLeastOvertime, kShareOfOvertime * *time));
    return work();
  } catch (const support::OutOfTime&) {
    return cut_short();
  } catch (const support::Interrupted&) {
    if (has_saved_) options_.on_note("interrupted; the best result so far is in " + options_.out);
    throw;
  } catch (const support::Disruption&) {
    if (has_saved_) options_.on_note("the best result so far is in " + options_.out);
    throw;
  }
}

ReduceOptions Job::options_that_save(const Save& save, std::size_t tokens_before,
                                     const harness::Target* target) {
  const auto on_progress = [=, this](const Progress& progress) {
    if (!input_.subject.is_command) options_.on_status(progress.text());
    std::vector<std::string> files =
        progress.improved ? save(progress.best) : std::vector<std::string>();
    has_saved_ |= !files.empty();
    if (files.empty() || !options_.time) return;
    saved_ = {
        .reduction = {.best = progress.best,
                      .tokens_before = tokens_before,
                      .tokens_after = count_tokens(progress.best.subject),
                      .tests = progress.tests,
                      .ran_out_of_time = true,
                      .notes = {"the result was neither tidied nor confirmed in fresh processes"}},
        .files = std::move(files),
        .literals = literals_of(progress.best, target)};
  };
  return {.jobs = options_.jobs,
          .limits = options_.limits,
          .time_limit = options_.time ? std::optional(*options_.time - elapsed()) : std::nullopt,
          .reduce_settings = !options_.keeps_settings,
          .on_progress = on_progress};
}

ReduceOptions Job::options_that_save_to_out(harness::Target* target) {
  const auto save = [this, target](const Reproducer& best) {
    files_.save(best, target, options_.limits);
    return std::vector{options_.out};
  };
  return options_that_save(save, count_tokens(input_.subject), target);
}

JobResult Job::cut_short() const {
  if (saved_.reduction.tokens_after < saved_.reduction.tokens_before) return saved_;
  return {JobResult::End::NoProgress,
          "time ran out before it found a smaller program; give a longer --time"};
}

// The code of a single file is the user's to know, and only what it is given may surprise them.
std::vector<std::string> Job::literals_of(const Reproducer& result,
                                          const harness::Target* target) const {
  if (target == nullptr || !target->info().has_whole_language) return {};
  return (input_.subject.is_command ? surviving_literals : given_literals)(target->profile(),
                                                                           result);
}

}  // namespace offtrace::reducers
