// The way from a hit to its cause: recognise it, or else reduce, diagnose, match and store it. Both
// `triage` and `fuzz` take it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "support/guarded.h"
#include "triage/causes/catalogue.h"
#include "triage/cures/dormant.h"
#include "triage/examination.h"

namespace offtrace::triage {

struct TriageOptions {
  std::filesystem::path folder;
  std::vector<std::filesystem::path> known;
  std::vector<std::filesystem::path> lessons;  // besides those in the folders
  std::filesystem::path cache;                 // empty for none
  OrdinaryProgram ordinary_program;            // for a target with instrumentation
  unsigned jobs = 1;                           // for what is done once
  std::function<void(const std::string&)> on_note = [](const std::string&) {};
};

struct Ruling {
  enum class Standing : std::uint8_t { New, Repeat, Known };

  Standing standing = Standing::New;
  std::string name;             // a finding's id, or a known bug's path
  bool was_recognised = false;  // by its cause's fix, and so not reduced in full
};

// Any number of threads may use it, each with its own clone of a target.
class Triage {
 public:
  // Loads the folder's findings, the known bugs and the lessons. `targets` must outlive it; a
  // witness is taken on the first that gets it wrong. Throws support::Error.
  Triage(std::vector<harness::Target*> targets, TriageOptions options);

  // The findings, of the folder and known ones, that were fixed and are back on the first target.
  std::vector<StoredFinding> find_regressions();

  // Takes every witness's signature on these targets. It has to come before the next three.
  // Returns at once after the first time that it has got through.
  void prepare(const Progress& on_progress);

  // Does all the slow work that filing the hit would take now. Returns false if the oracle refutes
  // it. Hits can be examined in any order: only that of file() decides the result.
  bool examine(Examination& hit);
  // Stores a new finding, or counts a hit of an earlier one. Returns nothing if it is refuted.
  std::optional<Ruling> file(Examination& hit);
  // What an earlier run's ruling comes to now, unless its finding or known bug has gone.
  std::optional<Ruling> recall(const Ruling& earlier);

  // Changes with whatever would make an earlier ruling come out otherwise.
  std::string grounds();

  // Edges that switch off the bugs which are hit most, for ExaminationOptions::mask.
  harness::Edges common_fixes(harness::Target& target);

  std::vector<StoredFinding> findings() { return catalogue_.lock()->findings(); }

 private:
  struct Remedy {
    std::size_t cause = 0;
    Signature sort;  // with no more than may_share_cause() asks
    harness::Edges edges;
  };
  struct Match {
    std::optional<std::size_t> cause;
    bool was_recognised = false;
  };

  Study& study_of(const harness::Target& target);
  std::vector<Remedy> fixes(harness::Target& target, std::uint64_t least_sightings);
  std::optional<std::size_t> recognise(harness::Target& target, Specimen* specimen,
                                       const Signature& sort);
  std::optional<Match> match(Examination& hit);
  // Returns false for one that has to be taken again now.
  bool let_sleep(harness::Target& target, std::size_t index, Witness& witness);
  void wake_witnesses(harness::Target& target, const Signature& signature,
                      const Progress& on_progress);
  std::vector<Witness> take_witnesses_again(const Progress& on_progress);
  void give_finding_to(const Witness& stray, const Progress& on_progress);

  std::vector<harness::Target*> targets_;
  TriageOptions options_;
  std::list<Study> studies_;  // one for each target
  support::Guarded<Catalogue> catalogue_;

  support::Guarded<std::map<std::size_t, std::shared_ptr<const Dormant>>> dormant_;  // by witness
  std::mutex preparing_;
  bool is_prepared_ = false;
  std::mutex filing_;
};

}  // namespace offtrace::triage
