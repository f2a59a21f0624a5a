// Decides what a campaign's jobs do next, and when the run is over.
//
// A hit is taken before any new program, since a repeat costs little more than a program does.
#pragma once

#include <deque>
#include <map>
#include <variant>

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/folder.h"

namespace offtrace::fuzz {

struct NothingMore {};
struct NewProgram {};
struct WaitingHit {
  std::filesystem::path file;
};

using Task = std::variant<NothingMore, NewProgram, WaitingHit>;

class Schedule {
 public:
  Schedule(const CampaignFolder& folder, const harness::TargetInfo& target,
           const CampaignOptions& options);

  // Each `now` is the time since this run started.
  Task next_task(support::Seconds now);
  // To be called once for each WaitingHit that next_task() gave.
  void end_reduction() { --reducing_; }
  // Whether a reduction that is under way should be given up.
  bool should_abandon(support::Seconds now) const;

  void set_findings(std::size_t count) { findings_ = count; }
  void count_new_finding(support::Seconds now);
  bool has_enough_findings() const;
  void stop() { stopped_ = true; }

  void queue(std::filesystem::path hit) { waiting_.push_back(std::move(hit)); }
  // Tells of a hit that this run cannot judge, and that stays where it is.
  void leave_for(const std::string& target) { ++left_for_[target]; }
  const std::map<std::string, std::size_t>& left_for() const { return left_for_; }

  void report(Status& status) const;

 private:
  const CampaignOptions& options_;
  std::deque<std::filesystem::path> waiting_;
  std::map<std::string, std::size_t> left_for_;
  std::uint64_t programs_ = 0;
  std::size_t reducing_ = 0;
  std::size_t findings_ = 0;
  std::size_t new_findings_ = 0;
  std::optional<double> last_finding_;
  bool stopped_ = false;
};

}  // namespace offtrace::fuzz
