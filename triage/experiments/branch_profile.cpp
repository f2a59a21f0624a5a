#include "triage/experiments/branch_profile.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <numeric>

#include "support/parallel.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

using harness::Mode;
using Lock = std::lock_guard<std::mutex>;

// Programs take turns among these sorts of configuration: the tracing JIT at its first and third
// thresholds, the function JIT, and all the others.
constexpr std::size_t kSorts = 4;

std::vector<harness::Configuration> configurations_to_profile(
    const harness::TargetProfile& target) {
  std::vector<harness::Configuration> others = target.matrix({});
  std::erase_if(others, [](const auto& row) { return row.mode < Mode::Tracing; });
  std::vector<harness::Configuration> usual = {
      others.at(0), others.at(std::min<std::size_t>(2, others.size() - 1))};
  usual.push_back(first_in_mode(others, Mode::Function).value_or(usual.front()));
  std::erase_if(others, [&](const auto& row) { return std::ranges::count(usual, row) > 0; });
  if (others.empty()) others = usual;
  std::vector<harness::Configuration> rows;
  for (const harness::Configuration& other : others) {
    rows.insert(rows.end(), usual.begin(), usual.end());
    rows.push_back(other);
  }
  return rows;
}

}  // namespace

std::uint64_t hash_of(const OrdinaryProgram& ordinary_program) {
  std::uint64_t hash = 0;
  for (std::uint64_t seed = 0; ordinary_program && seed < 2 * kSorts; ++seed)
    hash = ordinary_program(seed).hash(hash);
  return hash;
}

harness::Edges edges_of(harness::Target& target, const reducers::Reproducer& reproducer,
                        std::span<const harness::Edge> among, support::Seconds timeout) {
  harness::Limits limits = harness::kGenerousLimits;
  limits.timeout = timeout;
  return target.instrumentation()->watch(among, reproducer.subject, reproducer.configuration,
                                         limits);
}

BranchProfile::BranchProfile(harness::Target& target, OrdinaryProgram ordinary_program,
                             BuildCache cache, unsigned jobs,
                             const std::function<void()>& on_progress)
    : ordinary_program_(std::move(ordinary_program)),
      rows_(configurations_to_profile(target.profile())),
      cache_(std::move(cache)),
      name_(fmt::format("{:016x}", hash_of(ordinary_program_))),
      uncommon_(target.instrumentation()->edges()) {
  const auto load = [&](const Json& json) {
    for (const Json& use : json.at("uses")) uses_[use.at(0)] = {use.at(1), use.at(2)};
  };
  if (!cache_.read("survey-" + name_, load)) {
    uses_.clear();
    if (ordinary_program_) take(target, jobs, on_progress);
    Json uses = Json::array();
    for (const auto& [edge, use] : uses_) uses.push_back({edge, use.share, use.programs});
    cache_.write("survey-" + name_, {{"uses", std::move(uses)}});
  }
  count({}, /*only_those_of_all=*/false);
}

reducers::Reproducer BranchProfile::program(std::size_t number) const {
  return {ordinary_program_(number), rows_[number % rows_.size()]};
}

// Each edge that is watched costs a signal. So the first few programs show which edges all take,
// the first fifth which are common, and the rest are spared those. On a slow build, that fifth is
// all.
void BranchProfile::take(harness::Target& target, unsigned jobs,
                         const std::function<void()>& on_progress) {
  constexpr std::size_t kFew = 4 * kSorts;
  std::vector<harness::Edges> taken;
  const harness::Targets clones = clones_of(&target, jobs);
  for (const std::size_t end : {kFew, tuning::kProgramsProfiled / 5, tuning::kProgramsProfiled}) {
    const std::size_t start = taken.size();
    taken.resize(end);
    support::for_each_index(end - start, jobs, [&](std::size_t index, unsigned job) {
      on_progress();
      taken[start + index] = edges_of(*clones[job], program(start + index), uncommon_);
    });
    count(taken, /*only_those_of_all=*/end == kFew);
    if (end > kFew && target.info().slowness >= tuning::kSlowBuild) return;
  }
}

// Gives the uncommon edges their uses by these programs, and then drops those that prove common.
void BranchProfile::count(std::span<const harness::Edges> taken, bool only_those_of_all) {
  std::vector<std::size_t> order(taken.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t number) { return taken[number].size(); });
  std::unordered_map<harness::Edge, std::array<double, kSorts>> counts;
  for (const std::size_t number : order) {
    for (const harness::Edge edge : taken[number]) {
      if (!std::ranges::binary_search(uncommon_, edge)) continue;
      if (!counts.contains(edge)) uses_[edge] = {};
      Use& use = uses_[edge];
      const double sightings = ++counts[edge][number % kSorts];
      use.share = std::max(use.share, sightings * kSorts / static_cast<double>(taken.size()));
      if (use.programs.size() < tuning::kProgramsAsked) use.programs.push_back(number);
    }
  }
  std::erase_if(uncommon_, [&](harness::Edge edge) {
    return only_those_of_all ? share_taking(edge) >= 1
                             : share_taking(edge) > tuning::kCommonestEdge;
  });
}

std::optional<harness::Outcome> BranchProfile::right_outcome(harness::Target& target,
                                                             std::size_t number) const {
  if (const Lock lock(mutex_); outcomes_.contains(number)) return outcomes_.at(number);
  const auto [subject, configuration] = program(number);
  std::optional<harness::Outcome> outcome = target.run(subject, configuration, {});
  if (outcome->end != harness::End::Finished ||
      !same_behaviour(target.run(subject, {}, {}), *outcome))
    outcome.reset();
  const Lock lock(mutex_);
  return outcomes_[number] = std::move(outcome);
}

double BranchProfile::share_taking(harness::Edge edge) const {
  const auto found = uses_.find(edge);
  return found == uses_.end() ? 0 : found->second.share;
}

bool BranchProfile::is_needed(harness::Target& target, harness::Edge edge) const {
  if (!uses_.contains(edge)) return false;
  if (const Lock lock(mutex_); needed_.contains(edge)) return needed_.at(edge);
  const bool needed = std::ranges::any_of(uses_.at(edge).programs, [&](std::size_t number) {
    const std::optional<harness::Outcome> usual = right_outcome(target, number);
    if (!usual) return false;
    const auto [subject, configuration] = program(number);
    const harness::Outcome flipped = target.instrumentation()->run_without(
        {&edge, 1}, subject, configuration, {.timeout = tuning::kTimeForOrdinaryProgram});
    return !same_behaviour(*usual, flipped) ||
           (usual->jit.root_traces > 0 && flipped.jit.root_traces == 0);
  });
  const Lock lock(mutex_);
  return needed_[edge] = needed;
}

void BranchProfile::share_answers() const {
  const Lock lock(mutex_);
  decltype(needed_) stored;
  cache_.read("needed-" + name_, [&](const Json& json) { json.at("edges").get_to(stored); });
  needed_.insert(stored.begin(), stored.end());
  if (needed_.size() > stored.size()) cache_.write("needed-" + name_, {{"edges", needed_}});
}

}  // namespace offtrace::triage
