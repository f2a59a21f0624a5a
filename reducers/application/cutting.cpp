#include "reducers/application/cutting.h"

#include <algorithm>

#include "engine/syntax/printer.h"
#include "reducers/application/observation.h"
#include "reducers/application/pruning.h"
#include "reducers/packing.h"
#include "reducers/tuning.h"
#include "support/dropping.h"

namespace offtrace::reducers {
namespace {

// A statement, and those that first ran while it did: the visits from `first` up to `end`.
struct Stretch {
  std::size_t first;
  std::size_t end;
  std::size_t weight;
};

std::size_t size_without_blocks(const Site& statement) {
  const std::span<const Site> sites = statement.subtree();
  std::size_t size = 0;
  for (std::size_t at = 0; at < sites.size(); at += sites[at].is(Kind::Block) ? sites[at].size : 1)
    ++size;
  return size;
}

// The heaviest first. What a file declares counts for the statement that loads it.
std::vector<Stretch> weigh(const Observation& observation) {
  std::map<const Site*, std::size_t> declared;
  for (const auto& [include, names] : observation.loads) {
    for (const std::string& name : names) {
      if (const auto file = observation.sources.find(name); file != observation.sources.end())
        declared[include->statement] += size_without_blocks(file->second.outline().root());
    }
  }
  const std::span visits = observation.first_visits;
  std::vector<Stretch> stretches(visits.size());
  for (std::size_t at = visits.size(); at-- > 0;) {
    const auto& [statement, depth] = visits[at];
    Stretch& stretch =
        stretches[at] = {at, at + 1, size_without_blocks(*statement) + declared[statement]};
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
    if (is_large()) spare_work();
    while (is_large() && cut_heaviest()) prune();
  }

 private:
  bool is_large() const { return count_tokens(bundle_.subject) > tuning::kLargeProgram; }

  bool take_if_wrong(Reproducer candidate) {
    if (!trials_.is_wrong(candidate, Trials::Warnings::NoNewOnes)) return false;
    bundle_ = std::move(candidate);
    return true;
  }

  void prune() {
    drop_what_never_ran(trials_, Observation(trials_, bundle_.subject), bundle_);
    on_smaller_();
  }

  // Every later test gains by fewer requests, and much code does no more than get the culprit hot.
  void spare_work() {
    trials_.begin_step("requests and thresholds");
    for (const harness::Configuration& eager :
         trials_.profile().more_eager(bundle_.configuration)) {
      if (take_if_wrong({bundle_.subject, eager})) break;
    }
    const std::vector<harness::WebRequest> all = bundle_.subject.web_requests;
    support::drop_what_can_go(all.size(), [&](const std::vector<bool>& is_dropped) {
      Reproducer fewer = bundle_;
      fewer.subject.web_requests = support::kept_of(all, is_dropped);
      return !fewer.subject.web_requests.empty() && take_if_wrong(std::move(fewer));
    });
  }

  // Returns whether it has deleted any. It stops when it is time to prune.
  //
  // The lighter a statement, the likelier it can go. So each success doubles how many are tried at
  // once, and each failure halves that.
  bool cut_heaviest() {
    const Observation observation(trials_, bundle_.subject);
    trials_.begin_step("cutting");
    const std::size_t total = count_tokens(bundle_.subject);
    const auto statement_of = [&](const Stretch& each) {
      return observation.first_visits[each.first].statement;
    };
    std::vector<Stretch> waiting = weigh(observation);
    std::erase_if(waiting, [&](const Stretch& each) {
      return each.weight * tuning::kLightestCut < total ||
             needed_.contains(key_of(observation, *statement_of(each)));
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
        needed_.insert(key_of(observation, *statement_of(waiting.front())));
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
  static std::string key_of(const Observation& observation, const Site& statement) {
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
            for (const Site* statement : deleted) rewrite.remove(statement->node);
          });
    }
    return take_if_wrong(std::move(candidate));
  }

  Trials& trials_;
  Reproducer& bundle_;
  const std::function<void()>& on_smaller_;
  std::set<std::string> needed_;
};

}  // namespace

void cut_down(Trials& trials, Reproducer& bundle, const std::function<void()>& on_smaller) {
  Cutter(trials, bundle, on_smaller).run();
  if (bundle.subject.homes.empty()) load_directly(trials, bundle);
}

}  // namespace offtrace::reducers
