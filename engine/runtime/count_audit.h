// The checker of reference counts: each must equal the number of places that hold the value.
//
// It traces the heap from the roots and from every object and reference, counts the holders of each
// value afresh, and compares. A leaked string or array is reached from nowhere, so the sizes of all
// that was found must also add up to the bytes that the heap has in use.
#pragma once

#include <vector>

#include "engine/runtime/heap.h"
#include "engine/runtime/value.h"

namespace offtrace::runtime {

// Give it every value that lives outside the heap, then call check(). Nothing may use those values
// in between, since the audit keeps its tally in their counts.
class CountAudit {
 public:
  CountAudit() = default;
  ~CountAudit() { restore_counts(); }
  CountAudit(const CountAudit&) = delete;
  CountAudit& operator=(const CountAudit&) = delete;

  void add_root(const Value& value) { tally(value); }
  // Throws Stop if a count is wrong, or if memory is in use that nothing holds. A cycle that the
  // program dropped is no mistake: its members still hold each other.
  void check(Heap& heap);

 private:
  struct Found {
    Type type;
    Counted* counted;
    std::uint32_t count;
  };

  void find(Type type, Counted* counted);
  void tally(Type type, Counted* counted);
  void tally(const Value& value);
  std::size_t tally_members(Found found);
  void restore_counts();

  std::vector<Found> found_;
};

}  // namespace offtrace::runtime
