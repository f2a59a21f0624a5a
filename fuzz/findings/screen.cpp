#include "fuzz/findings/screen.h"

#include <algorithm>

#include "reducers/cures/specimen.h"

namespace offtrace::fuzz {
namespace {

constexpr std::size_t kWatchedForACause = 10;
// An edge that more programs take cures the hits of too many causes.
constexpr double kCommonestKey = 0.16;
constexpr int kLeastCuredByAKey = 2;
// After this many hits, an edge that is no key will not become one.
constexpr int kMostTaken = 24;

}  // namespace

void Screen::watch(std::size_t cause, const reducers::Cures& cures,
                   const reducers::CureScale& scale) {
  const std::lock_guard lock(mutex_);
  for (const diff::Edge key : cures.keys)
    records_.try_emplace(key, Record{.cause = cause, .is_key = true});
  std::size_t count = 0;
  for (const diff::Edge edge : scale.ranked(cures)) {
    const double share = cures.shares.at(edge);
    if (share <= kCommonestKey && count++ < kWatchedForACause)
      records_.try_emplace(edge, Record{cause, share});
  }
}

// Keys come first, and then the rarest, so that the narrowest of several becomes the key.
diff::Edges Screen::watched() const {
  const std::lock_guard lock(mutex_);
  diff::Edges edges;
  for (const auto& [edge, record] : records_) {
    if (record.is_key || record.taken < kMostTaken) edges.push_back(edge);
  }
  std::ranges::stable_sort(edges, {}, [this](diff::Edge edge) {
    const Record& record = records_.at(edge);
    return record.is_key ? -1 : record.share;
  });
  return edges;
}

std::optional<Screen::Key> Screen::try_on(diff::Target& target, const reducers::Reproducer& hit,
                                          const diff::Outcome& reference) {
  const diff::Edges edges = watched();
  if (edges.empty()) return std::nullopt;
  const diff::Edges taken = reducers::edges_among(edges, target, hit, reference);
  for (const diff::Edge edge : edges) {
    if (!std::ranges::binary_search(taken, edge)) continue;
    const bool cures = reducers::is_cured_by({&edge, 1}, target, hit, reference);
    const std::lock_guard lock(mutex_);
    Record& record = records_.at(edge);
    ++record.taken;
    if (!cures) continue;
    ++record.cured;
    record.is_key |= record.cured >= kLeastCuredByAKey && 2 * record.cured >= record.taken;
    if (record.is_key) return Key{record.cause, edge};
  }
  return std::nullopt;
}

}  // namespace offtrace::fuzz
