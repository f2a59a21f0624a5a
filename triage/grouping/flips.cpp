#include "triage/grouping/flips.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

// Of the weight of `flips`, the part that makes the other program right too.
double shared_weight(const Flips& flips, const Flips& other) {
  double shared = 0;
  double missed = 0;
  for (const WeighedFlip& flip : weigh(flips)) {
    if (other.has(flip.edge)) {
      shared += flip.weight;
    } else {
      const bool was_tried = std::ranges::binary_search(other.in_vain, flip.edge);
      missed += flip.weight * (was_tried ? 1 : tuning::kMissByAnotherWay);
    }
  }
  return shared / (shared + missed);
}

std::map<harness::Edge, double> weights_in(std::span<const Flips* const> programs) {
  std::map<harness::Edge, double> weights;
  for (const Flips* flips : programs) {
    for (const WeighedFlip& flip : weigh(*flips)) weights[flip.edge] += flip.weight;
  }
  return weights;
}

Fingerprint find_fingerprint(std::span<const Flips* const> programs) {
  std::vector<std::tuple<std::ptrdiff_t, double, harness::Edge>> ranked;
  for (const auto& weighed : weights_in(programs)) {
    const auto flips = [&](const Flips* each) { return each->has(weighed.first); };
    ranked.emplace_back(std::ranges::count_if(programs, flips), weighed.second, weighed.first);
  }
  std::ranges::sort(ranked, std::greater());

  Fingerprint fingerprint;
  double total = 0;
  for (const auto& [shared, weight, edge] : ranked) {
    if (shared < std::get<0>(ranked.front()) ||
        fingerprint.edges.size() == tuning::kLargestFingerprint)
      break;
    fingerprint.edges.push_back(edge);
    total += weight;
  }
  fingerprint.is_proven = !ranked.empty() &&
                          std::get<0>(ranked.front()) >= tuning::kProgramsToProve &&
                          total >= tuning::kWeightToProve * static_cast<double>(programs.size());
  return fingerprint;
}

}  // namespace

bool Flips::has(harness::Edge edge) const {
  return std::ranges::find(found, edge, &Flip::edge) != found.end();
}

std::vector<WeighedFlip> weigh(const Flips& flips) {
  std::vector<WeighedFlip> weighed;
  double later = 0;
  double total = 0;
  for (const Flip& flip : flips.found) {
    if (weighed.size() == tuning::kMostFlipsWeighed) break;
    const double surprise = -std::log(flip.share + tuning::kShareOfUnseenEdge);
    weighed.push_back({flip, surprise * std::exp(-later / tuning::kReachOfMistake)});
    total += weighed.back().weight;
    later += surprise;
  }
  for (WeighedFlip& flip : weighed) flip.weight /= total;
  std::ranges::stable_sort(weighed, std::greater(), &WeighedFlip::weight);
  return weighed;
}

double likeness(const Flips& one, const Flips& other) {
  return std::sqrt(shared_weight(one, other) * shared_weight(other, one));
}

bool Fingerprint::matches(const Flips& program) const {
  return !edges.empty() &&
         std::ranges::all_of(edges, [&](harness::Edge edge) { return program.has(edge); });
}

std::vector<Fingerprint> find_fingerprints(std::vector<const Flips*> programs) {
  std::vector<Fingerprint> fingerprints = {find_fingerprint(programs)};
  const std::size_t all = programs.size();
  while (programs.size() > 1) {
    const std::map<harness::Edge, double> weights = weights_in(programs);
    const harness::Edge heaviest =
        std::ranges::max_element(weights, {}, [](const auto& each) { return each.second; })->first;
    const auto group = std::partition(programs.begin(), programs.end(),
                                      [&](const Flips* each) { return !each->has(heaviest); });
    const std::vector<const Flips*> shared(group, programs.end());
    if (shared.size() > 1 && shared.size() < all) fingerprints.push_back(find_fingerprint(shared));
    programs.erase(group, programs.end());
  }
  return fingerprints;
}

}  // namespace offtrace::triage
