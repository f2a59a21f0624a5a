// offtrace triage: turns a pile of hits into one finding for each cause.
#include "triage/triage.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/findings.h"
#include "cli/inputs.h"
#include "cli/target_flags.h"
#include "cli/triage_result.h"
#include "engine/syntax/parser.h"
#include "fuzz/campaign/folder.h"
#include "fuzz/target_programs.h"
#include "harness/admission.h"
#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/interrupt.h"
#include "support/parallel.h"
#include "support/text.h"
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
    usage
        .option("PATH", "", paths_,
                ".php and .phpt files, libFuzzer artifacts, folders of them, or -")
        .required = true;
    usage.option("--out", "DIR", out_, "Where the findings go; it is resumed if it exists")
        .required = true;
    usage.option("--known", "DIR", known_, "Findings or reproducers to count, and not to report");
    usage.flag("--json", json_, "Print the result as JSON");
    target_.describe(usage);
    usage.examples = {
        "offtrace triage hits --out triaged --php sapi/cli/php",
        "offtrace triage hits --out triaged --php php8.5 --php php8.4 --known reported",
        "offtrace triage crash-* --out triaged"};
  }

  int run() override {
    if (out_.empty()) throw support::Error("--out needs the name of a folder");
    result_.fates = list_fates(paths_);
    const Targets targets = target_.open_all();
    if (!targets.front()->info().jit_problem.empty()) complain(targets.front()->info().jit_problem);
    announce_side_effects(*targets.front(), "thousands of times if it diverges");
    const fuzz::CampaignFolder folder = fuzz::CampaignFolder::hold(out_, complain);
    triage::Triage triage(*targets.front(), options_for(targets));
    const triage::Journal journal(out_, setup_of(targets), folder.salvage());

    std::vector<Targets> jobs(target_.jobs());
    for (Targets& clones : jobs) {
      for (const auto& target : targets) clones.push_back(target->clone());
    }
    try {
      support::for_each_index(result_.fates.size(), jobs.size(),
                              [&](std::size_t index, unsigned job) {
                                Fate& fate = result_.fates[index];
                                if (fate.status == Fate::Status::Waiting)
                                  settle(fate, jobs[job], triage, journal);
                                show_progress();
                              });
    } catch (const support::Interrupted&) {
      publish(triage);
      complain("interrupted; the same command goes on from here");
      throw;
    }
    publish(triage);
    tell_of_waiting_hits();
    return result_.exit_status();
  }

 private:
  triage::TriageOptions options_for(const Targets& targets) const {
    triage::TriageOptions options = {
        .folder = out_,
        .known = {known_.begin(), known_.end()},
        .limits = limits(),
        .ordinary_program = fuzz::ordinary_programs_for(targets.front()->info()),
        .jobs = target_.jobs(),
        .on_note = [](const std::string& note) { complain(note); }};

    for (const auto& target : targets) options.versions.push_back(target.get());
    return options;
  }

  std::string setup_of(const Targets& targets) const {
    std::vector<std::string> words = targets.front()->info().arguments;
    for (const auto& target : targets) {
      const harness::TargetInfo& info = target->info();
      words.insert(words.end(), {info.name, info.build_id, support::join_command(info.wrapper)});
    }
    for (const auto& [name, value] : target_.ini())
      words.push_back(fmt::format("{}={}", name, value));
    return support::join_command(words);
  }

  harness::Limits limits() const { return target_.limits(harness::kGenerousLimits); }
  triage::HitStore hits() const { return triage::HitStore(out_); }

  // An input on its way, and the file that keeps it once it has diverged.
  struct Case {
    harness::Subject subject;
    std::optional<harness::Phpt> test;
    std::optional<triage::StoredHit> waiting;  // if the input is one of this folder's own hits
    std::filesystem::path kept;
  };

  Case open_case(const std::string& file, const Targets& targets) const {
    Input input = read_input(file);
    if (!hits().holds(file)) return {std::move(input.subject), std::move(input.test)};
    Case opened = {.waiting = triage::StoredHit::load(file)};
    opened.subject = opened.waiting->subject;
    // Its own settings are tried as well as the usual ones.
    opened.subject.ini = input.subject.ini;
    if (opened.waiting->can_be_confirmed_on(targets.front()->info())) opened.kept = file;
    return opened;
  }

  void settle(Fate& fate, const Targets& targets, triage::Triage& triage,
              const triage::Journal& journal) {
    Case input;
    std::optional<triage::Ruling> ruling;
    std::optional<triage::Finding> finding;
    try {
      input = open_case(fate.file, targets);
      ruling = journal.find(input.subject);
      if (ruling) ruling = triage.recall(*ruling);
      if (!ruling) finding = examine(input, fate, targets, triage);
    } catch (const support::WriteError&) {
      throw;
    } catch (const support::Error& error) {
      fate = {fate.file, Fate::Status::Unreadable, error.what()};
    } catch (const syntax::LimitError& error) {
      fate = {fate.file, Fate::Status::Unreadable, error.what()};
    }
    if (finding) ruling = triage.file(*finding);
    if (!ruling) return;
    // The journal comes last, since it keeps the next run from coming this way again.
    if (!input.kept.empty()) hits().settle(input.kept, Place::Reduced, ruling->name);
    if (finding) {
      journal.record(input.subject, fate.file, *ruling);
      const std::lock_guard lock(mutex_);
      result_.recognised_early += finding->bug.reduction.is_rough ? 1 : 0;
    }
    fate.status = ruling->standing == triage::Ruling::Standing::Known ? Fate::Status::Known
                                                                      : Fate::Status::Finding;
    fate.detail = ruling->name;
  }

  // An input is examined on the first target on which it diverges.
  std::optional<triage::Finding> examine(Case& input, Fate& fate, const Targets& targets,
                                         const triage::Triage& triage) {
    const triage::Origin origin = input.waiting
                                      ? input.waiting->origin
                                      : triage::Origin{.source = "input", .name = fate.file};
    for (const auto& target : targets) {
      const harness::Admission admission =
          input.waiting ? harness::Admission{input.subject}
                        : admit(input.subject, input.test, *target, limits());
      const harness::Judgement judgement =
          admission.obstacle ? harness::Judgement::inconclusive(*admission.obstacle)
                             : judge(input, admission.subject, origin, *target);
      if (!judgement.diverges()) {
        if (target == targets.front()) explain_no_divergence(judgement, fate);
        continue;
      }
      triage::Finding finding =
          triage.examine(*target, admission.subject, judgement,
                         [this](const reducers::OtherBug& other) { keep_other(other); });
      finding.origin = origin;
      finding.seconds_before = stopwatch_.elapsed().count();
      return finding;
    }
    return std::nullopt;
  }

  // The input may be a pipe or a file that is about to go, so it is kept at its first divergence.
  harness::Judgement judge(Case& input, const harness::Subject& subject,
                           const triage::Origin& origin, harness::Target& target) const {
    harness::Oracle oracle(target, {.limits = limits()});
    harness::Judgement judgement = oracle.glance(subject, target.profile().matrix(subject));
    if (!judgement.diverges()) return oracle.confirm(subject, std::move(judgement));
    // One of the folder's own that another target found goes on waiting for that one.
    const bool is_own = input.waiting && input.waiting->can_be_confirmed_on(target.info());
    input.kept =
        is_own ? input.waiting->file
               : hits()
                     .keep(target.profile(), {subject, judgement.failing().configuration}, origin)
                     .file;
    judgement = oracle.confirm(subject, std::move(judgement));
    if (!judgement.diverges() && (!is_own || input.waiting->can_be_refuted_on(target.info())))
      hits().settle(input.kept, Place::Refuted, judgement.detail);
    return judgement;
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
    for (const Place place : {Place::Waiting, Place::Spare}) {
      for (const std::filesystem::path& file : hits().list(place)) waiting += hits().holds(file);
    }
    if (waiting == 0) return;
    complain(fmt::format("{} still waiting in {}; triage that folder on the target that found them",
                         support::counted(waiting, "hit"), hits().folder(Place::Waiting).string()));
  }

  // On a terminal, one line that is rewritten. Elsewhere, a line now and then.
  void show_progress() {
    const std::lock_guard lock(mutex_);
    ++done_;
    const bool is_live = is_terminal(stderr);
    const support::Seconds now = stopwatch_.elapsed();
    if (!is_live && now - last_shown_ < support::Seconds(10)) return;
    last_shown_ = now;
    fmt::print(stderr, "{}{} of {} inputs after {:.0f} s{}", is_live ? "\r\x1b[K" : "", done_,
               result_.fates.size(), now.count(), is_live ? "" : "\n");
  }

  void publish(const triage::Triage& triage) {
    if (is_terminal(stderr)) std::fputs("\r\x1b[K", stderr);
    for (const triage::StoredFinding& finding : triage.findings()) {
      if (std::ranges::count(result_.fates, finding.id, &Fate::detail) > 0)
        result_.findings.push_back(finding);
    }
    sort_most_unlike_first(result_.findings);
    result_.elapsed = stopwatch_.elapsed();
    print(json_ ? result_.json() : result_.text());
  }

  std::vector<std::string> paths_;
  std::string out_;
  std::vector<std::string> known_;
  bool json_ = false;
  TargetFlags target_;

  support::Stopwatch stopwatch_;
  std::mutex mutex_;
  TriageResult result_;
  std::size_t done_ = 0;
  support::Seconds last_shown_{};
};

}  // namespace

std::unique_ptr<Command> make_triage() {
  return std::make_unique<TriageCommand>();
}

}  // namespace offtrace::cli
