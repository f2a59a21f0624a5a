// offtrace triage: turns a pile of hits into one finding for each cause.
#include "triage/triage.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "cli/blame_report.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/findings.h"
#include "cli/inputs.h"
#include "cli/judgement_report.h"
#include "cli/program_flags.h"
#include "cli/progress_line.h"
#include "cli/target_flags.h"
#include "cli/triage_result.h"
#include "engine/syntax/parser.h"
#include "fuzz/campaign/folder.h"
#include "fuzz/target_programs.h"
#include "harness/admission.h"
#include "reducers/application/survivors.h"
#include "support/disruption.h"
#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/in_order.h"
#include "support/interrupt.h"
#include "support/own_files.h"
#include "support/parallel.h"
#include "support/text.h"
#include "triage/store/build_cache.h"
#include "triage/store/journal.h"

namespace offtrace::cli {
namespace {

using Place = triage::HitStore::Place;
using Targets = std::vector<std::unique_ptr<harness::Target>>;

// A folder that cannot be listed is one unreadable input.
std::vector<Fate> list_fates(const std::vector<std::string>& paths) {
  std::vector<Fate> fates;
  for (const std::string& path : paths) {
    try {
      for (std::string& file : list_inputs({&path, 1})) fates.push_back({std::move(file)});
    } catch (const support::Error& error) {
      fates.push_back({path, Fate::Status::Unreadable, error.what()});
    }
  }
  return fates;
}

void explain_no_divergence(const harness::Judgement& judgement, Fate& fate) {
  if (judgement.verdict == harness::Verdict::Agree) {
    fate.status = Fate::Status::Agree;
    fate.detail =
        judgement.jit_ran() ? "it does not diverge" : "it does not diverge, and no JIT code ran";
    return;
  }
  fate.status = judgement.reason == harness::Reason::SyntaxError ? Fate::Status::Unreadable
                                                                 : Fate::Status::Inconclusive;
  fate.detail = labelled(name_of(judgement.reason), judgement.detail);
}

class TriageCommand final : public Command {
 public:
  void describe(Usage& usage) override {
    usage.option("PATH", "", paths_,
                 ".php and .phpt files, libFuzzer artifacts, folders of them, or -");
    usage.option("--out", "DIR", out_, "Where the findings go; it is resumed if it exists")
        .required = true;
    usage.option("--known", "DIR", known_, "Findings or reproducers to count, and not to report");
    describe_lessons(usage, lessons_);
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
    if (out_.empty()) throw support::Error("--out needs the name of a folder");
    result_.fates = list_fates(program_.or_script(paths_));
    const Targets targets = target_.open_all();
    program_.check(*targets.front());
    if (!targets.front()->info().jit_problem.empty()) complain(targets.front()->info().jit_problem);
    announce_side_effects(*targets.front(), "thousands of times if it diverges");
    const fuzz::CampaignFolder folder = fuzz::CampaignFolder::hold(out_, complain);
    std::vector<harness::Target*> versions;
    for (const auto& target : targets) versions.push_back(target.get());
    triage::Triage triage(versions, options_for(targets));
    const triage::Journal journal(out_, triage.grounds(), folder.salvage());

    std::vector<Targets> jobs(target_.jobs());
    for (Targets& clones : jobs) {
      for (const auto& target : targets) clones.push_back(target->clone());
    }
    try {
      result_.regressions = triage.find_regressions();
      const bool is_application =
          program_.has_command() || (paths_.size() == 1 && is_phar_file(paths_.front()));
      std::vector<Case> cases = is_application ? open_application(targets) : open_cases(targets);
      support::Turns turns;
      support::for_each_index(cases.size(), jobs.size(), [&](std::size_t index, unsigned job) {
        support::Turns::Turn turn(turns, index);
        settle(cases[index], jobs[job], triage, journal, turn);
        show_progress();
      });
    } catch (const support::Interrupted&) {
      publish(triage, targets.front()->profile());
      complain("interrupted; the same command goes on from here");
      throw;
    } catch (const support::Disruption&) {
      progress_.clear();
      throw;
    }
    publish(triage, targets.front()->profile());
    tell_of_waiting_hits();
    return result_.exit_status();
  }

 private:
  triage::TriageOptions options_for(const Targets& targets) const {
    return {.folder = out_,
            .known = {known_.begin(), known_.end()},
            .lessons = {lessons_.begin(), lessons_.end()},
            .cache = triage::usual_cache_folder(),
            .ordinary_program = fuzz::ordinary_programs_for(targets.front()->info()),
            .jobs = target_.jobs(),
            .on_note = complain};
  }

  harness::Limits limits() const { return target_.limits(harness::kGenerousLimits); }
  triage::HitStore hits() const { return triage::HitStore(out_); }

  // An input on its way, and the file that keeps it once it has diverged.
  struct Case {
    Fate* fate;
    harness::Subject subject;
    std::optional<harness::Phpt> test;
    std::optional<triage::StoredHit> waiting;  // if the input is one of this folder's own hits
    std::filesystem::path kept;
    std::optional<harness::Configuration> configuration;  // of an application, once it is reduced
  };

  Case open_case(Fate& fate, const Targets& targets) const {
    Input input = program_.read(fate.file);
    if (!hits().holds(fate.file)) return {&fate, std::move(input.subject), std::move(input.test)};
    const triage::StoredHit hit = triage::StoredHit::load(fate.file);
    Case opened = {.fate = &fate, .subject = hit.subject, .waiting = hit};
    // Its own settings are tried as well as the usual ones.
    opened.subject.ini = input.subject.ini;
    if (hit.can_be_confirmed_on(targets.front()->info())) opened.kept = fate.file;
    return opened;
  }

  // They are filed in an order of their own, so that neither their names nor --jobs change the
  // result. The shortest come first, since they make the best witnesses.
  std::vector<Case> open_cases(const Targets& targets) {
    std::vector<Case> cases;
    for (Fate& fate : result_.fates) {
      if (fate.status == Fate::Status::Waiting)
        unless_unreadable(fate, [&] { cases.push_back(open_case(fate, targets)); });
    }
    done_ = result_.fates.size() - cases.size();
    std::ranges::stable_sort(cases, {}, [](const Case& each) {
      return std::tuple(each.subject.script.size(), std::string_view(each.subject.script),
                        each.subject.ini);
    });
    return cases;
  }

  // Only its reduced form becomes a case, so nothing of the user's gets into the finding.
  std::vector<Case> open_application(const Targets& targets) {
    Fate& fate = result_.fates.front();
    harness::Target& target = *targets.front();
    const std::filesystem::path folder = std::filesystem::path(out_) / "private";
    Input application = program_.read(fate.file);
    application.subject.is_command = true;
    Inquiry inquiry(target, std::move(application), program_.limits(target_),
                    folder / "triage.resume", progress_);
    if (!inquiry.judgement().diverges()) {
      explain_no_divergence(inquiry.judgement(), fate);
      return {};
    }
    BlameReport blame = BlameReport::make(inquiry, targets, program_.limits(target_), folder);
    const std::string verdict = report_text(inquiry.input(), target, inquiry.judgement());
    save_blame(folder / "blame.txt", verdict + blame.text());
    const std::optional<reducers::Reduction> reduction =
        inquiry.reduce("repro", {.jobs = target_.jobs()});
    if (reduction)
      blame.known = find_known_cause(target, *reduction, shipped_bugs(), target_.jobs());
    result_.preface = verdict + blame.text() + "\n";
    result_.application = blame.json();
    if (!reduction) {
      fate = {fate.file, Fate::Status::Inconclusive,
              "it goes wrong only in its own tree, and not in a copy of its sources"};
      return {};
    }
    result_.literals = reducers::surviving_literals(target.profile(), reduction->best);
    return {{.fate = &fate,
             .subject = reduction->best.subject,
             .configuration = reduction->best.configuration}};
  }

  // The user may have added notes to an earlier one.
  static void save_blame(std::filesystem::path file, const std::string& text) {
    if (!support::is_own_file(file)) file = support::spare_name(file, text);
    if (support::is_own_file(file) || !exists(file)) support::write_own_file(file, text);
  }

  static void unless_unreadable(Fate& fate, const std::function<void()>& work) {
    try {
      work();
    } catch (const support::WriteError&) {
      throw;
    } catch (const support::Error& error) {
      fate = {fate.file, Fate::Status::Unreadable, error.what()};
    } catch (const syntax::LimitError& error) {
      fate = {fate.file, Fate::Status::Unreadable, error.what()};
    }
  }

  void settle(Case& input, const Targets& targets, triage::Triage& triage,
              const triage::Journal& journal, support::Turns::Turn& turn) {
    const support::Stopwatch stopwatch;
    Fate& fate = *input.fate;
    std::optional<triage::Ruling> ruling = journal.find(input.subject);
    if (ruling) ruling = triage.recall(*ruling);
    const bool is_news = !ruling;
    unless_unreadable(fate, [&] {
      // An input is examined on the first target on which it diverges.
      for (auto target = targets.begin(); !ruling && target != targets.end(); ++target)
        ruling = examine(input, **target, triage, turn, target == targets.begin());
    });
    if (!ruling) return;
    // The journal comes last, since it keeps the next run from coming this way again.
    if (!input.kept.empty()) hits().settle(input.kept, Place::Reduced, ruling->name);
    if (is_news) journal.record(input.subject, fate.file, *ruling);
    fate = {fate.file, Fate::Status::Finding, ruling->name, ruling->was_recognised,
            stopwatch.elapsed()};
  }

  std::optional<triage::Ruling> examine(Case& input, harness::Target& target,
                                        triage::Triage& triage, support::Turns::Turn& turn,
                                        bool is_first_target) {
    const auto give_up = [&](const harness::Judgement& judgement) {
      if (is_first_target) explain_no_divergence(judgement, *input.fate);
      return std::nullopt;
    };
    const harness::Admission admission = input.waiting || input.configuration
                                             ? harness::Admission{input.subject}
                                             : admit(input.subject, input.test, target, limits());
    if (admission.obstacle) return give_up(harness::Judgement::inconclusive(*admission.obstacle));
    const harness::Subject& subject = admission.subject;
    harness::Oracle oracle(target, {.limits = limits()});
    harness::Judgement judgement =
        oracle.glance(subject, input.configuration ? std::vector{*input.configuration}
                                                   : target.profile().matrix(subject));
    if (!judgement.diverges()) return give_up(oracle.confirm(subject, std::move(judgement)));

    // The input may be a pipe or a file that is about to go, so it is kept at its first divergence.
    // One of the folder's own that another target found goes on waiting for that one.
    const triage::Origin origin =
        input.waiting         ? input.waiting->origin
        : input.configuration ? triage::Origin{.source = std::string(triage::kFromApplication)}
                              : triage::Origin{.source = "input", .name = input.fate->file};
    const bool is_own = input.waiting && input.waiting->can_be_confirmed_on(target.info());
    input.kept =
        is_own ? input.waiting->file
               : hits()
                     .keep(target.profile(), {subject, judgement.failing().configuration}, origin)
                     .file;

    triage.prepare([] {});
    triage::Examination hit(
        target, subject, std::move(judgement),
        {.origin = origin,
         .limits = limits(),
         .on_other_bug = [this](const reducers::OtherBug& other) { keep_other(other); },
         .seconds_before = stopwatch_.elapsed().count()});
    triage.examine(hit);
    turn.wait();
    if (std::optional<triage::Ruling> ruling = triage.file(hit)) return ruling;
    if (!is_own || input.waiting->can_be_refuted_on(target.info()))
      hits().settle(input.kept, Place::Refuted, hit.judgement().detail);
    return give_up(hit.judgement());
  }

  // Most of these are the same bug showing in another way, so they are kept but not triaged.
  void keep_other(const reducers::OtherBug& other) {
    const std::string path =
        hits().folder(Place::Other) / fmt::format("{}-{:08x}.phpt", name_of(other.judgement.kind),
                                                  support::stable_hash(other.subject.script) >> 32);
    support::write_file(path, triage::as_phpt("Met while reducing another hit", other.subject,
                                              other.judgement.failing().configuration.ini));
    const std::lock_guard lock(mutex_);
    result_.other_bugs.push_back(support::valid_utf8(path));
  }

  void tell_of_waiting_hits() const {
    std::size_t waiting = 0;
    for (const std::filesystem::path& file : hits().list(Place::Waiting))
      waiting += hits().holds(file);
    if (waiting == 0) return;
    complain(fmt::format("{} still waiting in {}; triage that folder on the target that found them",
                         support::counted(waiting, "hit"), hits().folder(Place::Waiting).string()));
  }

  void show_progress() {
    const std::lock_guard lock(mutex_);
    progress_.show(fmt::format("{} of {} inputs", ++done_, result_.fates.size()));
  }

  // A finding's other witnesses are posted with it, and may need other settings.
  void list_given_literals(const harness::TargetProfile& profile) {
    if (!profile.info.has_whole_language) return;
    std::set<std::string> literals(result_.literals.begin(), result_.literals.end());
    for (const triage::StoredFinding& finding : result_.findings) {
      for (const triage::Witness& witness : finding.witnesses) {
        reducers::Reproducer stored = witness.reproducer;
        stored.subject.has_own_settings = true;  // this command's -d is not in the finding
        for (std::string& literal : reducers::given_literals(profile, stored))
          literals.insert(std::move(literal));
      }
    }
    result_.literals.assign(literals.begin(), literals.end());
  }

  void publish(triage::Triage& triage, const harness::TargetProfile& profile) {
    progress_.clear();
    // A later input may have shown that two causes are one.
    for (Fate& fate : result_.fates) {
      const std::optional<triage::Ruling> ruling = fate.status == Fate::Status::Finding
                                                       ? triage.recall({.name = fate.detail})
                                                       : std::nullopt;
      if (!ruling) continue;
      fate.detail = ruling->name;
      if (ruling->standing == triage::Ruling::Standing::Known) fate.status = Fate::Status::Known;
    }
    for (const triage::StoredFinding& finding : triage.findings()) {
      if (!finding.is_ignored && std::ranges::count(result_.fates, finding.id, &Fate::detail) > 0)
        result_.findings.push_back(finding);
    }
    sort_most_unlike_first(result_.findings);
    list_given_literals(profile);
    result_.elapsed = stopwatch_.elapsed();
    print(json_ ? result_.json() : result_.text());
  }

  std::vector<std::string> paths_;
  std::string out_;
  std::vector<std::string> known_;
  std::vector<std::string> lessons_;
  bool json_ = false;
  ProgramFlags program_;
  TargetFlags target_;

  support::Stopwatch stopwatch_;
  std::mutex mutex_;
  TriageResult result_;
  std::size_t done_ = 0;
  ProgressLine progress_;
};

}  // namespace

std::unique_ptr<Command> make_triage() {
  return std::make_unique<TriageCommand>();
}

}  // namespace offtrace::cli
