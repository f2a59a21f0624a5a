// offtrace blame: names the code of an application that is miscompiled, and ways round that.
#include "cli/options/program_flags.h"
#include "cli/terminal/blame_report.h"
#include "cli/terminal/console.h"
#include "cli/terminal/judgement_report.h"
#include "cli/terminal/progress_line.h"
#include "support/error.h"
#include "support/interrupt.h"

namespace offtrace::cli {
namespace {

class BlameCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("FILE", "", files_, "A .php or .phpt file, unless a command follows --")
        .repeatable = false;
    usage.option("-o,--out", "DIR", out_, "Where the files of workarounds go").required = true;
    usage.option("--known", "DIR", known_,
                 "Also reduce it, and say whether it is one of these bugs");
    usage.flag("--json", json_, "Print the result as JSON");
    program_.describe(usage);
    target_.describe(usage);
    usage.examples = {
        "offtrace blame --php php --out blame -- vendor/bin/phpunit",
        "offtrace blame --php php8.5 --php php8.4 --out blame -- bin/report.php 2026"};
  }

  int run() override {
    const harness::Input input = program_.read(program_.or_script(files_).front());
    std::error_code missing;
    if (std::filesystem::exists(out_, missing) && !std::filesystem::is_directory(out_, missing))
      throw support::Error("--out " + out_ + " is no folder");
    const auto targets = target_.open_all();
    harness::Target& target = *targets.front();
    if (!target.info().has_whole_language)
      throw support::Error("blame needs --php, the binary to run it with");
    program_.check(target);
    announce_side_effects(target, "a hundred times if it diverges");
    triage::Application application(target, input, program_.limits(target_),
                                    std::filesystem::path(out_) / "blame.resume",
                                    progress_.on_status(), complain);
    const harness::Judgement& judgement = application.judgement();
    progress_.clear();
    if (!json_) print(report_text(application.input(), target, judgement));

    triage::BlameReport report;
    try {
      if (judgement.diverges())
        report =
            blame(application, targets, out_, target_.pipeline_options(target, {.known = known_}));
    } catch (const support::Interrupted&) {
      progress_.clear();
      complain("interrupted; the same command goes on from here");
      throw;
    }
    application.finish();
    progress_.clear();
    nlohmann::ordered_json json = report_json(application.input(), target, judgement);
    json.update(blame_json(report));
    print(json_ ? json_line(json) : judgement.diverges() ? blame_text(report) : "");
    return exit_status_for(judgement);
  }

 private:
  std::vector<std::string> files_;
  std::string out_;
  std::vector<std::filesystem::path> known_;
  bool json_ = false;
  ProgramFlags program_;
  TargetFlags target_;
  ProgressLine progress_;
};

}  // namespace

std::unique_ptr<Command> make_blame() {
  return std::make_unique<BlameCommand>();
}

}  // namespace offtrace::cli
