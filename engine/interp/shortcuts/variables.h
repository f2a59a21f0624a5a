// Shortcuts for variables, and the steps that they share with elements and properties.
#pragma once

#include "engine/interp/shortcuts/operators.h"

namespace offtrace::interp {

class VariableShortcuts : public OperatorShortcuts {
 public:
  using OperatorShortcuts::OperatorShortcuts;

  OFFTRACE_INLINE bool copy() {
    if (!is_plain(pc->a)) return false;
    take_into(slot(pc->result), pc->a);
    return go_on();
  }

  OFFTRACE_INLINE bool free() {
    if (!slot(pc->a).is_defined() || !pc->a.is(Operand::Kind::Temporary)) return false;
    slot(pc->a).clear();
    return go_on();
  }

  OFFTRACE_INLINE bool assign_variable() { return assign<false>(&slot(pc->a), pc->b); }
  OFFTRACE_INLINE bool update_variable(runtime::Operation operation) {
    return combine<false>(slot(pc->a).deref(), operation, (*this)[pc->b]);
  }
  OFFTRACE_INLINE bool step_variable(std::int64_t change) {
    return step<false>(slot(pc->a).deref(), change);
  }

  OFFTRACE_INLINE bool bind() {
    if (!pc->a.is(Operand::Kind::Variable) || !pc->b.is(Operand::Kind::Temporary) ||
        !slot(pc->b).is(Type::Reference))
      return false;
    slot(pc->a) = std::move(slot(pc->b));
    return go_on();
  }

  OFFTRACE_INLINE bool read_constant() {
    return pc->cache.value != nullptr && give_copy(*static_cast<const Value*>(pc->cache.value));
  }

  OFFTRACE_INLINE bool load_captured() {
    slot(pc->a) = frame[bytecode::kCalleeSlot].as_object()->slots()[pc->extra];
    return go_on();
  }

  OFFTRACE_INLINE bool capture() {
    if (pc->fetch() == Fetch::Write || !is_plain(pc->b)) return false;
    take_into(slot(pc->a).as_object()->slots()[pc->extra], pc->b);
    return go_on();
  }

 protected:
  // `holder` is the operand that it is read out of.
  template <bool kAssigns>
  OFFTRACE_INLINE bool read(const Value* source, Operand holder) {
    if (source == nullptr || !source->is_defined()) [[unlikely]]
      return false;
    if (!source->is_counted() && !holder.is(Operand::Kind::Temporary)) [[likely]]
      return give<kAssigns>(source->type(), source->bits());
    const Type type = source->deref().type();
    const std::uint64_t bits = Value(source->deref()).leak();
    return consume(holder) && give<kAssigns>(type, bits);
  }

  // A key is let go of before the result is given, since they may share a slot.
  template <bool kHasKey>
  OFFTRACE_INLINE bool assign(Value* target, Operand source) {
    if (target == nullptr || !is_plain(source)) [[unlikely]]
      return false;
    if (target->is(Type::Reference)) [[unlikely]] {
      if (target->as_reference()->constraints != nullptr) return false;
      target = &target->deref();
    }
    if (!target->is_counted() && !pc->result.present()) [[likely]] {
      take_into(*target, source);
      if (kHasKey) consume(pc->b);
      return go_on();
    }
    Value value = take(source);
    if (kHasKey) consume(pc->b);
    if (pc->result.present()) slot(pc->result).initialize(Value(value));
    *target = std::move(value);
    return go_on();
  }

  template <bool kHasKey>
  OFFTRACE_INLINE bool update(Value* target, Operand right) {
    using runtime::Operation;
    if (target == nullptr) [[unlikely]]
      return false;
    const Operation operation = pc->operation();
    if (operation == Operation::Add)
      return combine<kHasKey>(*target, Operation::Add, (*this)[right]);
    if (is_step(operation))
      return step<kHasKey>(*target, operation == Operation::Increment ? 1 : -1);
    return combine<kHasKey>(*target, operation, (*this)[right]);
  }

 private:
  // Ends an update of a number. Its type may not change, in case the place has a declared one.
  template <bool kHasKey>
  OFFTRACE_INLINE bool replace(Value& target, Number updated) {
    if (updated.type != target.type()) [[unlikely]]
      return false;
    const std::uint64_t old = target.bits();
    target.initialize(updated.type, updated.bits);
    if (kHasKey) consume(pc->b);
    if (!pc->result.present()) [[likely]]
      return go_on();
    return give(updated.type, pc->extra != 0 ? old : updated.bits);
  }

  template <bool kHasKey>
  OFFTRACE_INLINE bool step(Value& target, std::int64_t change) {
    std::int64_t sum = 0;
    if (!target.is(Type::Int) || __builtin_add_overflow(target.as_int(), change, &sum)) [[unlikely]]
      return false;
    return replace<kHasKey>(target, Number(sum));
  }

  template <bool kHasKey>
  OFFTRACE_INLINE bool combine(Value& target, runtime::Operation operation, const Value& right) {
    return on_numbers(operation, target, right, [&](Number result) OFFTRACE_INLINE_LAMBDA {
      return replace<kHasKey>(target, result);
    });
  }
};

}  // namespace offtrace::interp
