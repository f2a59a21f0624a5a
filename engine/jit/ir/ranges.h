// Range analysis: an interval for each int, by which overflow checks and bounds checks are removed.
//
// It is one forward pass, made as instructions are added. A result's interval follows from those of
// its operands, and a guard narrows those of the two values that it compares. A trace has no joins,
// so whatever a guard proves holds for the rest of it. An interval is therefore true from the
// latest instruction on, and must not be applied to an earlier one.
//
// A Phi starts with the full range, until a guard in the loop narrows it. Nothing is assumed of the
// back edge, so there is no fixed point to find and no widening.
#pragma once

#include <optional>

#include "engine/jit/ir/ir.h"

namespace offtrace::jit {

struct Range {
  std::int64_t least = INT64_MIN;
  std::int64_t greatest = INT64_MAX;
};

class Ranges {
 public:
  Ranges() { ranges_.reserve(kUsualTraceSize); }
  const Range& operator[](Ref ref) const { return ranges_[index_of(ref)]; }

  // Call this for each instruction as it is added.
  void add(const Trace& trace, const Ir& instruction);
  // The range of a sum, difference or product, checked or not, if it cannot overflow.
  std::optional<Range> without_overflow(const Ir& instruction) const;
  // Whether the condition of a guard on ints certainly is as expected.
  bool proves(const Ir& guard) const;

 private:
  Range compute(const Ir& instruction) const;
  void narrow(const Ir& guard);

  std::vector<Range> ranges_ = {Range()};
};

}  // namespace offtrace::jit
