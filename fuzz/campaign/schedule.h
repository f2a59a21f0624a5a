// Decides what a campaign's jobs do next, and when the run is over.
//
// A hit is taken before any new program, since a repeat costs little more than a program does.
// Lookalikes are many, dear and seldom new, so they get only a share of the time, cause by cause.
// The flips that a slow build has put off come before either, for as long as their budget lasts.
//
// Tomorrow this build is the previous one. So a run that awaits what it has introduced goes through
// the hits that wait when its time is up, until one of them gives such a finding.
#pragma once

#include <deque>
#include <map>
#include <variant>

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/folder.h"
#include "triage/pipeline/step.h"

namespace offtrace::fuzz {

struct NothingMore {};
struct NewProgram {};
struct WaitingHit {
  std::filesystem::path file;
  bool is_late = false;  // it is to be filed only if it is introduced, and then whatever the time
  bool is_lookalike = false;  // and now has its turn
};

struct PutOffFlips {};
using Task = std::variant<NothingMore, NewProgram, WaitingHit, PutOffFlips>;

class Schedule {
 public:
  Schedule(const CampaignFolder& folder, const harness::TargetInfo& target,
           const CampaignOptions& options);

  // Each `now` is the time since this run started.
  Task next_task(support::Seconds now);
  // A NewProgram may be a batch. Returns how many of its programs there is still room for.
  std::uint64_t allow_batch(std::uint64_t programs);
  // To be called once for each WaitingHit that next_task() gave.
  void end_reduction(const WaitingHit& hit, support::Seconds taken);
  // The same for PutOffFlips. If there were none, it is not given again until a hit has been filed.
  void end_flips(bool were_any, support::Seconds taken);
  // `job` is any number that no other job has. No step means that it is trying programs again.
  void set_step(unsigned job, std::optional<triage::Step> step);
  // Whether a reduction that is under way should be given up.
  bool should_abandon(support::Seconds now, bool is_late = false) const;

  void set_findings(std::size_t count) { findings_ = count; }
  void count_new_finding(support::Seconds now, bool is_introduced);
  bool has_enough_findings() const;
  void stop() { stopped_ = true; }

  void queue(std::filesystem::path hit) { waiting_.push_back(std::move(hit)); }
  void queue_lookalike(std::filesystem::path hit, const std::string& cause);
  // Tells of a hit that this run cannot judge, and that stays where it is.
  void leave_for(const std::string& target) { ++left_for_[target]; }
  const std::map<std::string, std::size_t>& left_for() const { return left_for_; }

  void report(Status& status) const;

 private:
  struct Lookalikes {
    std::vector<std::filesystem::path> hits;
    std::size_t turns = 0;
  };

  std::optional<WaitingHit> next_lookalike();

  const CampaignOptions& options_;
  std::deque<std::filesystem::path> waiting_;
  std::map<std::string, Lookalikes> lookalikes_;  // by the name of the cause
  support::Seconds spent_on_lookalikes_{};
  std::map<std::string, std::size_t> left_for_;
  std::uint64_t programs_ = 0;
  std::size_t reducing_ = 0;
  std::size_t findings_ = 0;
  std::size_t new_findings_ = 0;
  std::optional<double> last_finding_;
  std::map<unsigned, triage::Step> steps_;
  support::Seconds spent_on_flips_{};
  bool may_have_flips_ = true;
  bool is_seeking_flips_ = false;
  bool has_introduced_ = false;
  bool stopped_ = false;
};

}  // namespace offtrace::fuzz
