#include "triage/experiments/branch_profile.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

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
  harness::Subject subject;
  subject.has_own_settings = true;
  std::vector<harness::Configuration> others = target.matrix(subject);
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
                             const BuildCache& cache, unsigned jobs,
                             const std::function<void()>& on_progress,
                             const reducers::Reproducer* only_for)
    : ordinary_program_(std::move(ordinary_program)),
      rows_(configurations_to_profile(target.profile())),
      cache_(cache.for_any_settings()),
      name_(fmt::format("{:016x}", hash_of(ordinary_program_))),
      uncommon_(target.instrumentation()->edges()) {
  if (!load("survey-") && ordinary_program_) {
    load("part-of-survey-");
    if (only_for != nullptr) {
      uncommon_ = edges_of(target, *only_for, uncommon_);
      std::ranges::sort(uncommon_);
    }
    harness::Edges unknown = uncommon_;
    std::erase_if(unknown, [&](harness::Edge edge) { return uses_.contains(edge); });
    // A part has to say which edges it has found that nobody takes.
    for (const harness::Edge edge : unknown) {
      if (only_for != nullptr) uses_[edge] = {};
    }
    if (!unknown.empty()) {
      take(target, std::move(unknown), jobs, on_progress);
      save(only_for != nullptr ? "part-of-survey-" : "survey-");
    }
  }
  std::erase_if(uncommon_,
                [&](harness::Edge edge) { return share_taking(edge) > tuning::kCommonestEdge; });
}

bool BranchProfile::load(const std::string& name) {
  const bool is_loaded = cache_.read(name + name_, [&](const Json& json) {
    for (const Json& use : json.at("uses")) uses_[use.at(0)] = {use.at(1), use.at(2)};
  });
  if (!is_loaded) uses_.clear();
  return is_loaded;
}

void BranchProfile::save(const std::string& name) const {
  Json uses = Json::array();
  for (const auto& [edge, use] : uses_) uses.push_back({edge, use.share, use.programs});
  cache_.write(name + name_, {{"uses", std::move(uses)}});
}

reducers::Reproducer BranchProfile::program(std::size_t number) const {
  harness::Subject subject = ordinary_program_(number);
  subject.has_own_settings = true;
  return {std::move(subject), rows_[number % rows_.size()]};
}

// Each edge that is watched costs a signal in each program that takes it. So the programs go in
// rounds, and later ones are spared the edges that have proved common.
void BranchProfile::take(harness::Target& target, harness::Edges watched, unsigned jobs,
                         const std::function<void()>& on_progress) {
  constexpr std::size_t kFew = 4;  // of each sort. An edge that they all take is common.
  constexpr std::size_t kFifth = tuning::kProgramsProfiled / 5;
  // On a slow build, a fifth is all.
  const std::size_t total =
      target.info().slowness >= tuning::kSlowBuild ? kFifth : tuning::kProgramsProfiled;
  std::vector<std::size_t> numbers(total);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::stable_sort(std::span(numbers).first(kFew * kSorts), {},
                           [](std::size_t number) { return number % kSorts; });

  const harness::Targets clones = clones_of(&target, jobs);
  std::vector<harness::Edges> taken(total);
  std::vector<std::size_t> sizes(total);
  std::unordered_map<harness::Edge, std::array<std::size_t, kSorts>> counts;
  std::size_t done = 0;
  for (const std::size_t end : {kFew, kFew * kSorts, kFifth, total}) {
    const std::span round = std::span(numbers).first(end).subspan(std::exchange(done, end));
    if (round.empty() || watched.empty()) break;
    support::for_each_index(round.size(), jobs, [&](std::size_t index, unsigned job) {
      on_progress();
      const reducers::Reproducer ordinary = program(round[index]);
      sizes[round[index]] = ordinary.subject.size();
      taken[round[index]] = edges_of(*clones[job], ordinary, watched);
    });
    for (const std::size_t number : round) {
      for (const harness::Edge edge : taken[number]) ++counts[edge][number % kSorts];
    }
    const auto of_each_sort = static_cast<double>(std::max(kFew, end / kSorts));
    std::erase_if(watched, [&](harness::Edge edge) {
      if (!counts.contains(edge)) return false;
      const double share = static_cast<double>(std::ranges::max(counts[edge])) / of_each_sort;
      uses_[edge].share = share;
      return end < kFifth ? share >= 1 : share > tuning::kCommonestEdge;
    });
  }

  std::ranges::stable_sort(numbers, {}, [&](std::size_t number) { return sizes[number]; });
  for (const std::size_t number : numbers) {
    for (const harness::Edge edge : taken[number]) {
      std::vector<std::size_t>& programs = uses_[edge].programs;
      if (programs.size() < tuning::kProgramsAsked) programs.push_back(number);
    }
  }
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
