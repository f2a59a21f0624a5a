// offtrace triage: turns a pile of hits into one finding for each cause.
#include <fmt/core.h>

#include <utility>

#include "cli/options/paths.h"
#include "cli/options/program_flags.h"
#include "cli/terminal/blame_report.h"
#include "cli/terminal/findings.h"
#include "cli/terminal/judgement_report.h"
#include "cli/terminal/progress_line.h"
#include "support/interrupt.h"
#include "support/own_files.h"

namespace offtrace::cli {
namespace {

// The copy of corpus/php-bugs that comes with offtrace, if it is there.
std::vector<std::filesystem::path> shipped_bugs() {
  std::error_code missing;
  const std::filesystem::path own =
      std::filesystem::read_symlink("/proc/self/exe", missing).parent_path();
  for (const std::filesystem::path& place :
       {own / "php-bugs", own / OFFTRACE_BIN_TO_DATA / "php-bugs"}) {
    if (is_directory(place, missing)) return {canonical(place)};
  }
  return {};
}

// The user may have added notes to an earlier one.
void save_blame(std::filesystem::path file, const std::string& text) {
  if (!support::is_own_file(file)) file = support::spare_name(file, text);
  if (support::is_own_file(file) || !exists(file)) support::write_own_file(file, text);
}

class TriageCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("PATH", "", paths_,
                 ".php and .phpt files, libFuzzer artifacts, folders of them, or -");
    usage
        .option("--out", "DIR", options_.folder,
                "Where the findings go; it is resumed if it exists")
        .required = true;
    usage.option("--known", "DIR", options_.known,
                 "Findings or reproducers to count, and not to report");
    describe_lessons(usage, options_.lessons);
    usage.flag("--json", json_, "Print the result as JSON");
    program_.describe(usage);
    target_.describe(usage);
    usage.examples = {
        "offtrace triage hits --out triaged --php sapi/cli/php",
        "offtrace triage hits --out triaged --php php8.5 --php php8.4 --known reported",
        "offtrace triage --php php --out report -- vendor/bin/phpunit",
        "offtrace triage crash-* --out triaged"};
  }

  int run() override {
    paths_ = program_.or_script(paths_);
    if (program_.is_application() && paths_.size() > 1)
      throw support::Error("with --connect, --soak or --modes, triage takes one program");
    const harness::Targets targets = target_.open_all();
    const harness::Target& target = *targets.front();
    program_.check(target);
    if (!target.info().jit_problem.empty()) complain(target.info().jit_problem);
    announce_side_effects(target, "thousands of times if it diverges");

    options_.is_for_one_hit =
        program_.is_application() || (paths_.size() == 1 && triage::is_phar_file(paths_.front()));
    triage::Batch batch(targets, target_.pipeline_options(target, options_),
                        target_.limits(harness::kGenerousLimits));
    try {
      batch.find_regressions();
      if (options_.is_for_one_hit) {
        add_application(batch, targets);
      } else {
        batch.add_files(
            paths_, [this](const std::string& path) { return program_.read(path); },
            progress_.on_status());
      }
    } catch (const support::Interrupted&) {
      publish(batch.result());
      complain("interrupted; the same command goes on from here");
      throw;
    }
    const triage::BatchResult result = batch.result();
    publish(result);
    if (result.waiting_hits > 0) {
      complain(fmt::format(
          "{} still waiting in {}; triage that folder on the target that found them",
          support::counted(result.waiting_hits, "hit"), (options_.folder / "hits").string()));
    }
    return exit_status_for(result);
  }

 private:
  // What `blame` says of it is saved first, since its reduction may take long.
  void add_application(triage::Batch& batch, const harness::Targets& targets) {
    harness::Target& target = *targets.front();
    const std::filesystem::path folder = options_.folder / "private";
    harness::Input input = program_.read(paths_.front());
    input.subject.is_command = true;
    triage::Fate& fate = batch.add(input.name);
    triage::Application application(target, input, program_.limits(target_),
                                    folder / "triage.resume", progress_.on_status(), complain);
    const harness::Judgement& judgement = application.judgement();
    if (!judgement.diverges()) {
      fate = triage::Fate::of(input.name, judgement);
      return;
    }

    verdict_ = report_text(application.input(), target, judgement);
    blame_ = blame(application, targets, folder, target_.pipeline_options(target, {}));
    save_blame(folder / "blame.txt", verdict_ + blame_text(*blame_));
    // JSON is one object, so only text can come before the search among the known bugs.
    blame_->known = triage_application(
        application, batch, fate, target_.pipeline_options(target, {.known = shipped_bugs()}), [&] {
          if (!json_) publish(batch.result());
        });
    if (blame_->known && !json_) print(known_bug_text(*blame_->known));
  }

  void publish(const triage::BatchResult& result) {
    if (std::exchange(has_published_, true)) return;
    progress_.clear();
    if (!json_)
      return print((blame_ ? verdict_ + blame_text(*blame_) + "\n" : "") + triage_text(result));
    nlohmann::ordered_json json = triage_json(result);
    if (blame_) json.update(blame_json(*blame_));
    print_json(json);
  }

  std::vector<std::string> paths_;
  triage::PipelineOptions options_;
  bool json_ = false;
  ProgramFlags program_;
  TargetFlags target_;

  ProgressLine progress_;
  bool has_published_ = false;
  std::string verdict_;  // of an application
  std::optional<triage::BlameReport> blame_;
};

}  // namespace

std::unique_ptr<Command> make_triage() {
  return std::make_unique<TriageCommand>();
}

}  // namespace offtrace::cli
