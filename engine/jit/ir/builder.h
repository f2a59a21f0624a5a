// Adds instructions to a trace, optimizing each as it comes: folding, then sharing, then ranges.
//
// Each may answer with an existing value, or find that a guard is not needed, and then nothing is
// added. Sharing is common-subexpression elimination. In one straight line every instruction
// dominates all later ones, so any earlier equal will do. The search follows a chain of the
// instructions with the same operation, back as far as the operands' definitions. An instruction
// that reads memory is shared only if nothing since may have written there (forwarding.cpp).
#pragma once

#include <functional>
#include <optional>

#include "engine/jit/compilation.h"
#include "engine/jit/ir/ir.h"
#include "engine/jit/ir/ranges.h"

namespace offtrace::jit {

// Where a Value lives: at an offset from a pointer, or from the frame if there is no pointer.
struct Cell {
  Ref base = Ref::None;
  std::int64_t offset = 0;
  Memory memory = kNoMemory;

  static Cell of_slot(int slot) { return {Ref::None, slot * std::int64_t{sizeof(runtime::Value)}}; }
};

class Builder {
 public:
  // `snapshot` is asked for the exit of each guard that is really emitted.
  Builder(Compilation& compilation, std::function<std::uint32_t()> snapshot)
      : compilation_(compilation), snapshot_(std::move(snapshot)) {
    trace.code.reserve(kUsualTraceSize);
  }

  Trace trace;

  const Ir& operator[](Ref ref) const { return trace[ref]; }
  Type type_of(Ref ref) const { return trace[ref].type; }

  // Gives the value, which may be an earlier instruction's. Throws Abort for a guard that would
  // always fail.
  Ref emit(Ir instruction);
  Ref emit(Op op, Type type, Ref a, Ref b = Ref::None) { return emit({op, type, a, b}); }

  Ref constant(Type type, std::uint64_t bits);
  Ref constant(const runtime::Value& value) { return constant(value.type(), value.bits()); }
  Ref integer(std::int64_t value) { return constant(Type::Int, value); }
  Ref boolean(bool value) { return constant(Type::Bool, value ? 1 : 0); }
  Ref number(double value) { return constant(runtime::Value::number(value)); }
  Ref null() { return constant(Type::Null, 0); }
  Ref address(const void* pointer) { return constant(runtime::Value::address(pointer)); }

  Ref compare(Condition condition, Ref a, Ref b) {
    return emit({.op = Op::Compare, .type = Type::Bool, .a = a, .b = b, .condition = condition});
  }
  Ref select(Ref truth, Ref if_true, Ref if_false) {
    return emit({.op = Op::Select,
                 .type = type_of(if_true),
                 .a = truth,
                 .b = boolean(false),
                 .c = if_true,
                 .d = if_false,
                 .condition = Condition::NotEqual});
  }
  void guard(Condition condition, Ref a, Ref b) {
    emit({.op = Op::Guard, .a = a, .b = b, .condition = condition});
  }

  // Checks that the cell has `type`, and gives its value.
  Ref load(Cell cell, Type type);
  void check_type(Cell cell, Type type);
  void check_uncounted(Cell cell);
  // Neither touches any count. `same_type` promises that the cell has the value's type already.
  void store(Cell cell, Ref value, bool same_type = false);
  Ref load_field(Op width, Type type, Ref base, std::int64_t offset, Memory memory) {
    return emit({.op = width, .type = type, .a = base, .immediate = offset, .reads = memory});
  }

  void store_field32(Ref base, std::int64_t offset, Ref value) {
    emit({.op = Op::Store32, .a = base, .b = value, .immediate = offset, .writes = kShapes});
  }

  // What has been written since `start`.
  Memory writes_since(Ref start) const;

 private:
  // Each of these gives the value that makes the instruction unnecessary (None for a guard), or
  // nothing. Folding may also rewrite it.
  using Replacement = std::optional<Ref>;
  Replacement fold(Ir& instruction);  // folding.cpp
  Replacement share(const Ir& instruction);
  Replacement forward(const Ir& instruction);  // forwarding.cpp
  Replacement use_ranges(const Ir& instruction);

  // folding.cpp
  bool may_fold(const Ir& instruction, std::string_view rule);
  Replacement fold_constants(const Ir& instruction);
  Replacement fold_identity(Ir& instruction);
  void fuse_comparison(Ir& test);
  Replacement fold_test(Ir& test);
  Replacement fold_select(Ir& select);
  void fold_remainder_test(Ir& test);

  Ref append(Ir instruction);

  Compilation& compilation_;
  std::function<std::uint32_t()> snapshot_;
  Ranges ranges_;
  std::array<Ref, kOps.size()> latest_{};  // of each operation, which leads to the earlier ones
};

}  // namespace offtrace::jit
