#include "triage/grouping/flips.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

double suspicion_in(const Fingerprint& flips, const std::string& edge) {
  const auto flip = std::ranges::find(flips, edge, &Flip::edge);
  return flip == flips.end() ? 0 : flip->suspicion;
}

// A condition counts by its first flip in each list, which is the most suspect.
double product(const std::vector<Flip>& one, const std::vector<Flip>& other) {
  double sum = 0;
  for (const Flip& mine : one) {
    const auto theirs = std::ranges::find(other, mine.condition, &Flip::condition);
    if (theirs != other.end() &&
        &*std::ranges::find(one, mine.condition, &Flip::condition) == &mine)
      sum += mine.suspicion * theirs->suspicion;
  }
  return sum;
}

}  // namespace

bool Flip::is_rare() const {
  return share <= tuning::kRareFlip && !compiles_less;
}

std::vector<Flip> Flips::best() const {
  return {found.begin(), std::ranges::find_if(found, [&](const Flip& flip) {
            return flip.suspicion < tuning::kShareOfBestFlip * found.front().suspicion;
          })};
}

std::vector<Fingerprint> cover(std::vector<Fingerprint> programs) {
  std::erase(programs, Fingerprint());
  std::vector<Fingerprint> fingerprints;
  while (!programs.empty()) {
    std::map<std::string, std::pair<int, double>> votes;
    for (const Fingerprint& program : programs) {
      for (const Flip& flip : program) {
        ++votes[flip.edge].first;
        votes[flip.edge].second += flip.suspicion;
      }
    }
    const std::string chosen =
        std::ranges::max_element(votes, {}, [](const auto& each) { return each.second; })->first;
    const auto covered = std::stable_partition(
        programs.begin(), programs.end(),
        [&](const Fingerprint& each) { return suspicion_in(each, chosen) == 0; });
    Fingerprint& shared = fingerprints.emplace_back(*covered);
    std::erase_if(shared, [&](const Flip& flip) {
      return std::any_of(covered, programs.end(),
                         [&](const auto& each) { return suspicion_in(each, flip.edge) == 0; });
    });
    for (Flip& flip : shared) flip.suspicion = votes[flip.edge].second / votes[flip.edge].first;
    std::ranges::stable_sort(shared, std::greater(), &Flip::suspicion);
    programs.erase(covered, programs.end());
  }
  return fingerprints;
}

double overlap(const std::vector<Flip>& one, const std::vector<Flip>& other) {
  const double shared = product(one, other);
  return shared == 0 ? 0 : shared / std::sqrt(product(one, one) * product(other, other));
}

}  // namespace offtrace::triage
