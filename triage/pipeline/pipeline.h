// The one driver of a hit, for `fuzz`, `triage`, applications and the libFuzzer target.
//
//   keep       write the hit to the folder, so that no kill can lose it
//   baseline   stop if the other build gets it wrong too
//   previous   ask the folder's previous build; what that gets right joins no older cause
//   recognise  stop if the fingerprint of a known cause makes it right; this takes a few runs
//   resemble   in a campaign, let it wait if a fingerprint that is not sure does so
//   confirm    stop if the oracle refutes it
//   reduce     shrink it, and try to recognise it again half way
//   diagnose   take its signature, which makes it a witness
//   match      look for a cause with such witnesses, and explain the hit if there is none
//   file       count it for its cause, or store a new finding
//
// On a slow build the flips are sought later, by seek_put_off_flips().
//
// Jobs go through these steps side by side. A hit gets into the catalogue only in the last, under
// its lock, and no program runs while that is held. If another job has meanwhile filed something
// that bears on the hit, filing fails and the steps are gone through again, with the hit's earlier
// results.
#pragma once

#include <list>
#include <mutex>

#include "support/files.h"
#include "support/guarded.h"
#include "triage/grouping/catalogue.h"
#include "triage/pipeline/hit.h"
#include "triage/store/builds.h"

namespace offtrace::triage {

struct PipelineOptions {
  std::filesystem::path folder;  // empty to keep nothing, and only ask whether hits are known
  std::vector<std::filesystem::path> known;
  std::vector<std::filesystem::path> lessons;  // besides those in the folders
  std::filesystem::path cache;                 // empty for none
  OrdinaryProgram ordinary_program;            // for a target with instrumentation
  const harness::Target* baseline = nullptr;   // which is then taken for the previous build
  OpenBuild open_build;                        // without it, there is no other previous build
  unsigned jobs = 1;                           // for prepare(), and to profile a build
  bool is_for_one_hit = false;                 // so a build is profiled only as far as that needs
  std::optional<std::uint64_t> most_new_findings;
  std::function<void(const std::string&)> on_note = [](const std::string&) {};
};

// What became of a hit.
struct Disposition {
  enum class Kind : std::uint8_t {
    New,
    Repeat,     // of a finding in the folder
    Known,      // or ignored
    Inherited,  // the baseline gets it wrong too
    Refuted,
    Unjudged,   // it is right here, and goes on waiting for the build or the limits that found it
    Surplus,    // it goes on waiting, since there are enough new findings
    Lookalike,  // it goes on waiting, since it is likely to have the cause that is named
  };

  Kind kind = Kind::New;
  std::string name;                      // a finding's id, or a known bug's path
  bool was_recognised = false;           // by a fingerprint, and so not reduced in full
  std::optional<StoredFinding> finding;  // if it is new

  bool has_cause() const { return kind <= Kind::Known; }
};

// Any number of threads may use it, each with its own clone of a target.
class Pipeline {
 public:
  // Loads the folder's findings, the known bugs and the lessons. `targets` must outlive it; a
  // witness is diagnosed on the first that gets it wrong. Throws support::Error.
  Pipeline(std::vector<harness::Target*> targets, PipelineOptions options);

  Disposition process(Hit& hit);
  // The known bug that a reduced hit has, for a pipeline that gets no other hit. Only those that
  // its flips make right are brought to the hit's target, which is the first.
  std::optional<std::string> look_up(Hit& hit);

  // The build that the folder had before the first target, or null. Each job needs a clone.
  harness::Target* previous() const { return previous_.get(); }
  // Whether it had one that cannot be run, so that anything may be new in this one.
  bool has_lost_previous() const { return has_lost_previous_; }

  // Brings every stored witness to these targets, as the first hit would otherwise have to.
  void prepare(const Progress& on_progress = [](Step) {});

  // On a slow build: seeks the flips of one witness that was filed without them, that of the most
  // often hit cause first. They may join findings, and go into the report. False if none is left.
  bool seek_put_off_flips(harness::Target& target, const Progress& on_progress);

  // The findings, of the folder and known ones, that were fixed and are back on the first target.
  std::vector<StoredFinding> find_regressions();

  // What has become of the finding or known bug of this name, unless it has gone.
  std::optional<Disposition> recall(const std::string& name);

  // The builds and the `different` lessons, with which an earlier disposition may come out
  // otherwise.
  std::string journal_key();

  bool is_from_earlier_run(const StoredHit& hit) const {
    return earlier_hits_.contains(hit.file.filename());
  }
  std::vector<StoredFinding> findings() { return catalogue_.lock()->findings(); }

 private:
  // pipeline.cpp
  Disposition identify(Hit& hit);
  std::optional<std::size_t> recognise_as_found(Hit& hit, std::span<const Shortcut> shortcuts);
  std::optional<std::size_t> resemble(Hit& hit, std::span<const Shortcut> shortcuts);
  std::optional<std::size_t> reduce_until_recognised(Hit& hit, std::span<const Shortcut> shortcuts);
  void save(Catalogue& catalogue) const;
  std::optional<Disposition> file(Hit& hit, std::optional<std::size_t> recognised,
                                  Catalogue& catalogue);
  static void update_suspects(std::size_t cause, harness::Target& target, Catalogue& catalogue);
  Diagnoser& diagnoser_for(const harness::Target& target);

  // preparation.cpp
  Catalogue load_catalogue() const;
  void open_previous_build();
  std::map<std::size_t, Witness> rediagnose_witnesses(const Progress& on_progress);
  void wake_those_like(const Witness& sample, harness::Target& target, const Progress& on_progress,
                       bool only_known = false);
  void replace_witnesses(const std::map<std::size_t, Witness>& witnesses);
  void give_finding_to(const Witness& stray, const Progress& on_progress);

  std::vector<harness::Target*> targets_;
  PipelineOptions options_;
  std::unique_ptr<support::ScratchFolder> scratch_;  // in the place of a folder
  std::filesystem::path folder_;
  std::set<std::filesystem::path> earlier_hits_;
  std::list<Diagnoser> diagnosers_;  // one for each target
  support::Guarded<Catalogue> catalogue_;
  std::uint64_t new_findings_ = 0;         // under the catalogue's lock
  std::vector<Shortcut> first_shortcuts_;  // as prepare() left them
  struct Waiting {
    WaitingWitness witness;
    std::string setup;  // of the target on which it waits
  };
  support::Guarded<std::map<std::size_t, std::shared_ptr<const Waiting>>> waiting_;
  std::unique_ptr<harness::Target> previous_;
  bool has_lost_previous_ = false;
  std::mutex preparing_;
  bool is_prepared_ = false;
};

}  // namespace offtrace::triage
