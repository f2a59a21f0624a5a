// Guesses, without running anything, whether a hit comes from a bug that has been reduced already.
//
// Each pattern of a reduced program is a suspect. One that is far more common among hits than among
// all programs is taken to cause them, and what no suspect explains is put down to new bugs.
#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "triage/causes/fingerprint.h"

namespace offtrace::fuzz {

// How common each pattern is among the programs of a campaign.
class Census {
 public:
  void add(const triage::Fingerprint& program);
  double share_with(std::uint32_t pattern) const;

 private:
  std::vector<std::uint32_t> counts_ = std::vector<std::uint32_t>(1U << 18);
  std::uint32_t programs_ = 0;
};

class Blame {
 public:
  void add_hit(const triage::Fingerprint& hit);
  void add_suspects(const triage::Fingerprint& reduced);

  // Shares out the recent hits among the suspects. The two above have no effect until then.
  void weigh(const Census& census);
  double chance_of_new_bug(const triage::Fingerprint& hit) const;

 private:
  std::deque<triage::Fingerprint> hits_;
  // In proportion to the hits that each suspect causes in programs that have it.
  std::unordered_map<std::uint32_t, double> guilt_;
  double guilt_of_unknown_ = 1;
};

}  // namespace offtrace::fuzz
