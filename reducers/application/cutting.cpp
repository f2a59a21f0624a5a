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

// The heaviest first.
std::vector<Stretch> weigh(std::span<const Observation::Visit> visits) {
  std::vector<Stretch> stretches(visits.size());
  for (std::size_t at = visits.size(); at-- > 0;) {
    const auto& [statement, depth] = visits[at];
    Stretch& stretch = stretches[at] = {at, at + 1, size_without_blocks(*statement)};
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
  bool cut_heaviest() {
    const Observation observation(trials_, bundle_.subject);
    const std::vector<Stretch> stretches = weigh(observation.first_visits);
    trials_.begin_step("cutting");
    std::size_t total = 0;
    for (const auto& visit : observation.first_visits)
      total += size_without_blocks(*visit.statement);
    std::vector<bool> is_gone(stretches.size());
    std::vector<const Site*> deleted;
    std::size_t gain = 0;
    for (const auto& [first, end, weight] : stretches) {
      if (weight * tuning::kLightestCut < total || gain * tuning::kGainToPrune > total) break;
      if (is_gone[first]) continue;
      deleted.push_back(observation.first_visits[first].statement);
      if (try_without(observation, deleted)) {
        gain += weight;
        std::fill_n(is_gone.begin() + static_cast<std::ptrdiff_t>(first), end - first, true);
      } else {
        deleted.pop_back();
      }
    }
    return !deleted.empty();
  }

  // Only the file of the last is printed again.
  bool try_without(const Observation& observation, std::span<const Site* const> deleted) {
    const auto& file = *std::ranges::find_if(observation.sources, [&](const auto& each) {
      return each.second.outline().root().contains(*deleted.back());
    });
    const std::string key = file.first + syntax::print(deleted.back()->node);
    if (needed_.contains(key)) return false;
    Reproducer candidate = bundle_;
    (file.first.empty() ? candidate.subject.script : candidate.subject.files[file.first]) =
        file.second.edited([&](Rewrite& rewrite) {
          for (const Site* statement : deleted) rewrite.remove(statement->node);
        });
    if (take_if_wrong(std::move(candidate))) return true;
    needed_.insert(key);
    return false;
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
