#include "triage/cures/cures.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

// Of the weight of `cures`, the part that cures the other program.
double part_that_cures(const Cures& cures, const Cures& other) {
  double cured = 0;
  double missed = 0;
  for (const WeighedCure& cure : weigh(cures)) {
    if (other.has(cure.edge)) {
      cured += cure.weight;
    } else {
      const bool was_tried = std::ranges::binary_search(other.in_vain, cure.edge);
      missed += cure.weight * (was_tried ? 1 : tuning::kMissByAnotherWay);
    }
  }
  return cured / (cured + missed);
}

std::map<harness::Edge, double> weights_in(std::span<const Cures* const> programs) {
  std::map<harness::Edge, double> weights;
  for (const Cures* cures : programs) {
    for (const WeighedCure& cure : weigh(*cures)) weights[cure.edge] += cure.weight;
  }
  return weights;
}

Fix find_fix(std::span<const Cures* const> programs) {
  std::vector<std::tuple<std::ptrdiff_t, double, harness::Edge>> ranked;
  for (const auto& weighed : weights_in(programs)) {
    const auto cures = [&](const Cures* each) { return each->has(weighed.first); };
    ranked.emplace_back(std::ranges::count_if(programs, cures), weighed.second, weighed.first);
  }
  std::ranges::sort(ranked, std::greater());

  Fix fix;
  double total = 0;
  for (const auto& [cured, weight, edge] : ranked) {
    if (cured < std::get<0>(ranked.front()) || fix.edges.size() == tuning::kLargestFix) break;
    fix.edges.push_back(edge);
    total += weight;
  }
  fix.is_proven = !ranked.empty() && std::get<0>(ranked.front()) >= tuning::kProgramsToProveAFix &&
                  total >= tuning::kWeightToProveAFix * static_cast<double>(programs.size());
  return fix;
}

}  // namespace

bool Cures::has(harness::Edge edge) const {
  return std::ranges::find(found, edge, &Cure::edge) != found.end();
}

std::vector<WeighedCure> weigh(const Cures& cures) {
  std::vector<WeighedCure> weighed;
  double later = 0;
  double total = 0;
  for (const Cure& cure : cures.found) {
    if (weighed.size() == tuning::kMostCuresWeighed) break;
    const double surprise = -std::log(cure.share + tuning::kShareOfUnseenEdge);
    weighed.push_back({cure, surprise * std::exp(-later / tuning::kReachOfMistake)});
    total += weighed.back().weight;
    later += surprise;
  }
  for (WeighedCure& cure : weighed) cure.weight /= total;
  std::ranges::stable_sort(weighed, std::greater(), &WeighedCure::weight);
  return weighed;
}

double likeness(const Cures& one, const Cures& other) {
  return std::sqrt(part_that_cures(one, other) * part_that_cures(other, one));
}

bool Fix::cures(const Cures& program) const {
  return !edges.empty() &&
         std::ranges::all_of(edges, [&](harness::Edge edge) { return program.has(edge); });
}

std::vector<Fix> find_fixes(std::vector<const Cures*> programs) {
  std::vector<Fix> fixes = {find_fix(programs)};
  const std::size_t all = programs.size();
  while (programs.size() > 1) {
    const std::map<harness::Edge, double> weights = weights_in(programs);
    const harness::Edge heaviest =
        std::ranges::max_element(weights, {}, [](const auto& each) { return each.second; })->first;
    const auto group = std::partition(programs.begin(), programs.end(),
                                      [&](const Cures* each) { return !each->has(heaviest); });
    const std::vector<const Cures*> cured(group, programs.end());
    if (cured.size() > 1 && cured.size() < all) fixes.push_back(find_fix(cured));
    programs.erase(group, programs.end());
  }
  return fixes;
}

}  // namespace offtrace::triage
