#include "fuzz/campaign/blame.h"

#include <utility>

namespace offtrace::fuzz {
namespace {

constexpr std::size_t kHitsKept = 200;
constexpr int kRounds = 12;
// A pattern that most programs have would explain any hit.
constexpr double kCommonest = 0.6;

}  // namespace

void Census::add(const Fingerprint& program) {
  // Old programs fade, as the generator is steered elsewhere.
  if (++programs_ == 4000) {
    programs_ /= 2;
    for (std::uint32_t& count : counts_) count /= 2;
  }
  for (const std::uint32_t pattern : program) ++counts_[pattern % counts_.size()];
}

double Census::share_with(std::uint32_t pattern) const {
  return (counts_[pattern % counts_.size()] + 1.0) / (programs_ + 2.0);
}

void Blame::add_hit(const Fingerprint& hit) {
  if (hits_.size() == kHitsKept) hits_.pop_front();
  hits_.push_back(hit);
}

void Blame::add_suspects(const Fingerprint& reduced) {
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
  for (const Fingerprint& hit : hits_) {
    present.push_back({&unknown});
    for (const std::uint32_t pattern : hit) {
      if (!guilt_.contains(pattern)) continue;
      const double share = census.share_with(pattern);
      if (share < kCommonest)
        present.back().push_back(&suspects.try_emplace(pattern, Suspect{share}).first->second);
    }
  }
  for (int round = 0; round < kRounds; ++round) {
    for (const std::vector<Suspect*>& each_hit : present) {
      double total = 0;
      for (const Suspect* suspect : each_hit) total += suspect->guilt;
      for (Suspect* suspect : each_hit) suspect->hits += suspect->guilt / total;
    }
    // The small constant keeps a rare pattern from being convicted on one hit.
    for (auto& [pattern, suspect] : suspects)
      suspect.guilt = std::exchange(suspect.hits, 0) / (suspect.share + 0.02);
    unknown.guilt = std::exchange(unknown.hits, 0) + 1;
  }
  guilt_of_unknown_ = unknown.guilt;
  for (auto& [pattern, guilt] : guilt_) {
    const auto found = suspects.find(pattern);
    guilt = found == suspects.end() ? 0 : found->second.guilt;
  }
}

double Blame::chance_of_new_bug(const Fingerprint& hit) const {
  double total = guilt_of_unknown_;
  for (const std::uint32_t pattern : hit) {
    if (const auto found = guilt_.find(pattern); found != guilt_.end()) total += found->second;
  }
  return guilt_of_unknown_ / total;
}

}  // namespace offtrace::fuzz
