#include "reducers/application/cutting.h"

#include <algorithm>

#include "engine/syntax/printer.h"
#include "harness/oracle/workload.h"
#include "reducers/application/observation.h"
#include "reducers/application/pruning.h"
#include "reducers/packing.h"
#include "reducers/tuning.h"

namespace offtrace::reducers {
namespace {

// A statement, and those that first ran while it did: the visits from `first` up to `end`.
struct Stretch {
  std::size_t first;
  std::size_t end;
  std::size_t weight;
};

std::size_t size_without_blocks(const Site& statement, const std::set<const Site*>& pruned) {
  const std::span<const Site> sites = statement.subtree();
  std::size_t size = 0;
  for (std::size_t at = 0; at < sites.size();) {
    const bool is_block = sites[at].is(Kind::Block);
    const bool is_gone = !is_block && pruned.contains(&sites[at]);
    size += is_gone ? 0 : 1;
    at += is_block || is_gone ? sites[at].size : 1;
  }
  return size;
}

// The heaviest first. What a file declares counts for the statement that loads it.
std::vector<Stretch> weigh(const Observation& observation, const std::set<const Site*>& pruned) {
  std::map<const Site*, std::size_t> declared;
  for (const auto& [include, names] : observation.loads) {
    for (const std::string& name : names) {
      if (const auto file = observation.sources.find(name); file != observation.sources.end())
        declared[include->statement] += size_without_blocks(file->second.outline().root(), pruned);
    }
  }
  const std::span visits = observation.first_visits;
  std::vector<Stretch> stretches(visits.size());
  for (std::size_t at = visits.size(); at-- > 0;) {
    const auto& [statement, depth] = visits[at];
    Stretch& stretch =
        stretches[at] = {at, at + 1, size_without_blocks(*statement, pruned) + declared[statement]};
    while (stretch.end < visits.size() && (visits[stretch.end].depth > depth ||
                                           statement->contains(*visits[stretch.end].statement))) {
      stretch.weight += stretches[stretch.end].weight;
      stretch.end = stretches[stretch.end].end;
    }
  }
  std::ranges::stable_sort(stretches, std::greater(), &Stretch::weight);
  return stretches;
}

class Cutter {
 public:
  Cutter(Trials& trials, Reproducer& bundle, const std::function<void()>& on_smaller)
      : trials_(trials), bundle_(bundle), on_smaller_(on_smaller) {}

  void run() {
    prune();
    if (is_large()) make_eager();
    // Every later test gains by fewer requests.
    if (is_large() && drop_requests()) prune();
    while (is_large() && cut_heaviest()) prune();
  }

 private:
  bool is_large() const { return count_tokens(bundle_.subject) > tuning::kLargeProgram; }

  bool take_if_wrong(Reproducer candidate) {
    if (!trials_.is_wrong(candidate, Trials::Warnings::NoNewOnes)) return false;
    bundle_ = std::move(candidate);
    return true;
  }

  // What never ran has no part in what did, so the observation is still good for the cuts.
  void prune() {
    observation_ = std::make_unique<Observation>(trials_, bundle_.subject);
    pruned_ = drop_what_never_ran(trials_, *observation_, bundle_);
    on_smaller_();
  }

  // Much code does no more than get the culprit hot.
  void make_eager() {
    trials_.begin_step("thresholds");
    for (const harness::Configuration& eager :
         trials_.profile().more_eager(bundle_.configuration)) {
      if (take_if_wrong({bundle_.subject, eager})) break;
    }
  }

  bool drop_requests() {
    trials_.begin_step("requests");
    return harness::drop_requests(bundle_.subject, [this](harness::Subject fewer) {
      return take_if_wrong({std::move(fewer), bundle_.configuration});
    });
  }

  // Returns whether it has deleted any. It stops when it is time to prune.
  //
  // The lighter a statement, the likelier it can go. So each success doubles how many are tried at
  // once, and each failure halves that.
  bool cut_heaviest() {
    const Observation& observation = *observation_;
    trials_.begin_step("cutting");
    const std::size_t total = count_tokens(bundle_.subject);
    const auto statement_of = [&](const Stretch& each) {
      return observation.first_visits[each.first].statement;
    };
    std::vector<Stretch> waiting = weigh(observation, pruned_);
    std::erase_if(waiting, [&](const Stretch& each) {
      return each.weight * tuning::kLightestCut < total ||
             needed_.contains(identity_of(observation, *statement_of(each)));
    });
    std::vector<const Site*> deleted;
    for (std::size_t tests = 0, count = 1;
         !waiting.empty() && (deleted.empty() || tests < tuning::kCutsBeforePruning); ++tests) {
      count = std::min(count, waiting.size());
      const auto end = waiting.begin() + static_cast<std::ptrdiff_t>(count);
      std::transform(waiting.begin(), end, std::back_inserter(deleted), statement_of);
      if (try_without(observation, deleted, count)) {
        waiting.erase(waiting.begin(), end);
        count *= 2;
        continue;
      }
      deleted.resize(deleted.size() - count);
      if (count == 1) {
        needed_.insert(identity_of(observation, *statement_of(waiting.front())));
        waiting.erase(waiting.begin());
      }
      count = (count + 1) / 2;
    }
    return !deleted.empty();
  }

  static const std::string& file_of(const Observation& observation, const Site& site) {
    return std::ranges::find_if(
               observation.sources,
               [&](const auto& each) { return each.second.outline().root().contains(site); })
        ->first;
  }

  // It stays the same from one observation to the next.
  static std::string identity_of(const Observation& observation, const Site& statement) {
    const std::string text = syntax::print(statement.node);
    return file_of(observation, statement) + statement.scope->node.text +
           text.substr(0, text.find('\n'));
  }

  // Only the files of the last `count` are printed again.
  bool try_without(const Observation& observation, std::span<const Site* const> deleted,
                   std::size_t count) {
    std::set<std::string> names;
    for (const Site* statement : deleted.last(count))
      names.insert(file_of(observation, *statement));
    Reproducer candidate = bundle_;
    for (const std::string& name : names) {
      (name.empty() ? candidate.subject.script : candidate.subject.files[name]) =
          observation.sources.at(name).edited([&](Rewrite& rewrite) {
            for (const Site* site : pruned_) take_out(*site, rewrite);
            for (const Site* statement : deleted) rewrite.remove(statement->node);
          });
    }
    return take_if_wrong(std::move(candidate));
  }

  Trials& trials_;
  Reproducer& bundle_;
  const std::function<void()>& on_smaller_;
  std::unique_ptr<Observation> observation_;  // of the bundle before it was last pruned
  std::set<const Site*> pruned_;
  std::set<std::string> needed_;
};

}  // namespace

void cut_down(Trials& trials, Reproducer& bundle, const std::function<void()>& on_smaller) {
  Cutter(trials, bundle, on_smaller).run();
  if (bundle.subject.homes.empty()) load_directly(trials, bundle);
}

}  // namespace offtrace::reducers
