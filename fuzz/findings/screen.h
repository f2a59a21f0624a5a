// Tells the hits of common bugs from the others, without reducing them.
//
// Most of a bug's rare cures belong to its reproducer and not to its cause: they switch off the
// closure or the `foreach` that the program happens to use. Later hits tell the two apart. Many of
// them take such an edge and stay wrong without it, but a *key* cures most of the hits that take
// it.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "engine/diff/target.h"
#include "reducers/cures/cures.h"
#include "reducers/reproducer.h"

namespace offtrace::fuzz {

// Any number of threads may use it at once, each with its own target.
class Screen {
 public:
  // Starts to watch the most telling of a cause's cures, and takes over the keys that it has.
  void watch(std::size_t cause, const reducers::Cures& cures, const reducers::CureScale& scale);

  struct Key {
    std::size_t cause;
    diff::Edge edge;
  };
  // Tries the watched cures on a hit and learns from them. Returns a key that cures it.
  std::optional<Key> try_on(diff::Target& target, const reducers::Reproducer& hit,
                            const diff::Outcome& reference);

 private:
  struct Record {
    std::size_t cause = 0;
    double share = 0;
    int taken = 0;
    int cured = 0;
    bool is_key = false;
  };

  diff::Edges watched() const;

  mutable std::mutex mutex_;
  std::map<diff::Edge, Record> records_;
};

}  // namespace offtrace::fuzz
