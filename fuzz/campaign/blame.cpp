#include "fuzz/campaign/blame.h"

#include <utility>

#include "fuzz/tuning.h"

namespace offtrace::fuzz {

void Census::add(const triage::Fingerprint& program) {
  if (++programs_ == tuning::kProgramsInCensus) {
    programs_ /= 2;
    for (std::uint32_t& count : counts_) count /= 2;
  }
  for (const std::uint32_t pattern : program) ++counts_[pattern % counts_.size()];
}

double Census::share_with(std::uint32_t pattern) const {
  return (counts_[pattern % counts_.size()] + 1.0) / (programs_ + 2.0);
}

void Blame::add_hit(const triage::Fingerprint& hit) {
  if (hits_.size() == tuning::kMostWaitingHits) hits_.pop_front();
  hits_.push_back(hit);
}

void Blame::add_suspects(const triage::Fingerprint& reduced) {
  for (const std::uint32_t pattern : reduced) guilt_.try_emplace(pattern, 0);
}

// Expectation-maximization: a hit is shared among its suspects by their guilt, and a suspect's
// guilt is its share of the hits over its share of the programs.
void Blame::weigh(const Census& census) {
  struct Suspect {
    double share = 1;
    double guilt = 1;
    double hits = 0;
  };
  Suspect unknown;
  std::unordered_map<std::uint32_t, Suspect> suspects;
  std::vector<std::vector<Suspect*>> present;
  for (const triage::Fingerprint& hit : hits_) {
    present.push_back({&unknown});
    for (const std::uint32_t pattern : hit) {
      if (!guilt_.contains(pattern)) continue;
      const double share = census.share_with(pattern);
      if (share < tuning::kCommonestSuspect)
        present.back().push_back(&suspects.try_emplace(pattern, Suspect{share}).first->second);
    }
  }
  for (int round = 0; round < tuning::kRoundsOfBlame; ++round) {
    for (const std::vector<Suspect*>& each_hit : present) {
      double total = 0;
      for (const Suspect* suspect : each_hit) total += suspect->guilt;
      for (Suspect* suspect : each_hit) suspect->hits += suspect->guilt / total;
    }

    for (auto& [pattern, suspect] : suspects)
      suspect.guilt = std::exchange(suspect.hits, 0) / (suspect.share + tuning::kBenefitOfDoubt);
    unknown.guilt = std::exchange(unknown.hits, 0) + 1;
  }
  guilt_of_unknown_ = unknown.guilt;
  for (auto& [pattern, guilt] : guilt_) {
    const auto found = suspects.find(pattern);
    guilt = found == suspects.end() ? 0 : found->second.guilt;
  }
}

double Blame::chance_of_new_bug(const triage::Fingerprint& hit) const {
  double total = guilt_of_unknown_;
  for (const std::uint32_t pattern : hit) {
    if (const auto found = guilt_.find(pattern); found != guilt_.end()) total += found->second;
  }
  return guilt_of_unknown_ / total;
}

}  // namespace offtrace::fuzz
