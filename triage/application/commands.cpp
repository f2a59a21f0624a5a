#include "triage/application/commands.h"

#include <fmt/core.h>

#include "harness/oracle/commands.h"
#include "reducers/packing.h"
#include "triage/application/application_files.h"

namespace offtrace::triage {
namespace {

std::string versions_marked_in(const std::filesystem::path& test) {
  constexpr std::string_view kMark = "known-failure:";
  if (test.extension() != ".phpt") return {};
  const std::string text = support::read_file(test);
  for (const std::string_view line : support::split_lines(text)) {
    if (line.starts_with(kMark)) return std::string(support::trim(line.substr(kMark.size())));
  }
  return {};
}

// What a reduced application still needs of its owner's machine.
std::vector<std::string> ties_of(const harness::Subject& subject) {
  std::vector<std::string> ties;
  if (subject.servers) ties.emplace_back("the result still needs the answers of a server");
  if (!subject.homes.empty()) ties.emplace_back("the result still needs its own tree");
  for (const auto& [path, name] : subject.homes)
    ties.push_back(
        fmt::format("there, {} has to be {}", path, subject.files.contains(name) ? name : "empty"));
  return ties;
}

std::optional<BlameReport::KnownCause> find_known_cause(Hit& hit, PipelineOptions known_bugs) {
  if (known_bugs.known.empty()) return std::nullopt;
  known_bugs.is_for_one_hit = true;
  const auto name = Pipeline({&hit.target()}, std::move(known_bugs)).look_up(hit);
  if (!name) return std::nullopt;
  return {{*name, versions_marked_in(*name)}};
}

}  // namespace

BlameReport blame(Application& application, const harness::Targets& targets,
                  const std::filesystem::path& folder, const PipelineOptions& known_bugs) {
  BlameReport report = {application.blame().culprits, application.workarounds(folder)};
  report.needs_phar = !application.can_blame();
  const harness::Judgement& divergence = application.judgement();
  const harness::Input& input = application.input();
  const harness::Limits& limits = application.limits();
  for (const auto& other : std::span(targets).subspan(1)) {
    const harness::Subject subject =
        admit(quietened(input.subject, divergence), input.test, *other, limits).subject;
    const harness::Configuration same =
        other->profile().adopt(subject, divergence.failing().configuration);
    const harness::Judgement there =
        harness::Oracle(*other, {.limits = limits}).judge(subject, {&same, 1});
    if (there.verdict == harness::Verdict::Inconclusive) {
      known_bugs.on_note(fmt::format("{} cannot tell: {}", other->info().name, there.detail));
    } else {
      (there.diverges() ? report.wrong_on : report.right_on).push_back(other->info().name);
    }
  }
  if (known_bugs.known.empty()) return report;
  if (const auto reduction = application.reduce("repro", {.jobs = known_bugs.jobs});
      reduction && ties_of(reduction->best.subject).empty()) {
    Hit hit(application.target(), *reduction, {});
    report.known = find_known_cause(hit, known_bugs);
  }
  return report;
}

reducers::JobResult reduce_application(reducers::Job& job, harness::Target& target) {
  using End = reducers::JobResult::End;
  const reducers::JobOptions& options = job.options();

  Application application(target, job.input(), options.limits, options.out + ".resume",
                          options.on_status, options.on_note);
  const ApplicationFiles files(options.out, application.input().subject, application.sources());
  if (!application.has_begun_to_reduce()) {
    const harness::Judgement& judgement = application.judgement();
    if (!judgement.diverges())
      return {End::NoDivergence, "", application.input(), {.judgement = judgement}};
    files.save_start(application.input().subject);
  }

  job.note_saved();

  const std::size_t tokens_before = application.count_tokens();
  const auto save = [&](const reducers::Reproducer& best) {
    // A copy of the sources starts out larger than they are.
    return reducers::count_tokens(best.subject) < tokens_before ? files.save_so_far(best.subject)
                                                                : std::vector<std::string>();
  };
  const std::optional<reducers::Reduction> reduction =
      application.reduce(files.stem(), job.options_that_save(save, tokens_before, &target));
  const bool ran_out_of_time = reduction && reduction->ran_out_of_time;
  if (ran_out_of_time && reduction->tokens_after >= tokens_before) return job.cut_short();
  if (!reduction) {
    application.finish();
    return {End::NoProgress, std::string(kOnlyAsItIs)};
  }

  const harness::Subject& subject = reduction->best.subject;
  reducers::JobResult result = {.input = {files.script(), subject},
                                .reduction = *reduction,
                                .files = files.save_result(*reduction, target.profile()),
                                .literals = job.literals_of(reduction->best, &target)};
  for (std::string& tie : ties_of(subject)) result.reduction.notes.push_back(std::move(tie));
  const harness::Family& family = target.info().family;
  const std::string risk =
      security_risk(family, reduction->judgement.kind,
                    find_exposure(target, subject, reduction->judgement, harness::kGenerousLimits));
  if (!risk.empty())
    result.warning = fmt::format("{} This came from an application, so read {} before you post it.",
                                 risk, family.security_policy);
  if (!ran_out_of_time) application.finish();
  return result;
}

std::optional<BlameReport::KnownCause> triage_application(Application& application, Batch& batch,
                                                          Fate& fate,
                                                          const PipelineOptions& known_bugs,
                                                          const std::function<void()>& on_filed) {
  const std::optional<reducers::Reduction> reduction =
      application.reduce("repro", {.jobs = known_bugs.jobs});
  const std::vector<std::string> ties =
      reduction ? ties_of(reduction->best.subject) : std::vector{std::string(kOnlyAsItIs)};
  if (!ties.empty()) {
    fate = {fate.file, Fate::Status::Inconclusive,
            ties.front() +
                (reduction ? ", so it is nothing to post; `reduce` gives what is left of it" : "")};
    return std::nullopt;
  }
  Hit hit = batch.add_reduced(*reduction, fate);
  on_filed();
  return find_known_cause(hit, known_bugs);
}

}  // namespace offtrace::triage
