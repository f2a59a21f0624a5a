// Decides what a campaign's jobs do next, and when the run is over.
#pragma once

#include <map>
#include <variant>

#include "fuzz/campaign/backlog.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/folder.h"

namespace offtrace::fuzz {

struct NothingMore {};
struct NewProgram {};
struct EarlierHit {
  std::filesystem::path file;
};

// A Hit is one to reduce.
using Task = std::variant<NothingMore, NewProgram, EarlierHit, Hit>;

class Schedule {
 public:
  Schedule(const CampaignFolder& folder, const harness::TargetInfo& target,
           const CampaignOptions& options);

  // Each `now` is the time since this run started.
  Task next_task(support::Seconds now);
  // To be called once for each Hit that next_task() gave.
  void end_reduction() { --reducing_; }
  // Whether a reduction that is under way should be given up.
  bool should_abandon(support::Seconds now) const;

  void count_earlier_finding() { ++findings_; }
  void count_new_finding(support::Seconds now);
  bool has_enough_findings() const;
  void stop() { stopped_ = true; }

  // Adds a hit to the backlog. If that is full, the least promising becomes a spare.
  void queue(Hit hit);
  Backlog& backlog() { return backlog_; }
  // Tells of a hit that this run cannot judge, and that stays where it is.
  void leave_for(const std::string& target) { ++left_for_[target]; }
  const std::map<std::string, std::size_t>& left_for() const { return left_for_; }

  void report(Status& status) const;

 private:
  bool is_out_of_time(support::Seconds now) const { return options_.time && now >= *options_.time; }

  const CampaignFolder& folder_;
  const CampaignOptions& options_;
  Backlog backlog_;
  std::vector<std::filesystem::path> earlier_hits_;
  std::vector<std::filesystem::path> earlier_spares_;
  std::size_t new_spares_ = 0;
  std::map<std::string, std::size_t> left_for_;
  bool is_turn_of_spare_ = true;
  std::uint64_t programs_ = 0;
  std::size_t reducing_ = 0;
  std::size_t findings_ = 0;
  std::size_t new_findings_ = 0;
  std::optional<double> last_finding_;
  bool stopped_ = false;
};

}  // namespace offtrace::fuzz
