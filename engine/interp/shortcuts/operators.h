// Shortcuts for operators and jumps. See running.h for what a shortcut may do.
#pragma once

#include <cmath>
#include <optional>

#include "engine/interp/shortcuts/running.h"
#include "engine/runtime/comparison.h"
#include "engine/runtime/numbers.h"

namespace offtrace::interp {

class OperatorShortcuts : public Running {
 public:
  using Running::Running;

  template <Form kForm, runtime::Operation kOperation, bool kAssigns>
  OFFTRACE_INLINE bool arithmetic() {
    return on_numbers(kOperation, left<kForm>(), right<kForm>(),
                      [&](Number result) OFFTRACE_INLINE_LAMBDA {
                        return give<kAssigns>(result.type, result.bits);
                      });
  }

  // `kNext` is the jump that tests the result, or Nop if it is not to be run along.
  template <Form kForm, Opcode kOpcode, Opcode kNext>
  OFFTRACE_INLINE bool comparison() {
    const auto decide = [&](bool result) OFFTRACE_INLINE_LAMBDA {
      if (kNext == Opcode::Nop) return give(Type::Bool, result ? 1 : 0);
      ++pc;
      return branch(result == (kNext == Opcode::JumpIfTrue));
    };
    const Value& a = left<kForm>();
    const Value& b = right<kForm>();
    if (a.is(Type::Int) && b.is(Type::Int)) [[likely]]
      return decide(holds(kOpcode, a.as_int(), b.as_int()));
    if (kOpcode >= Opcode::Less && a.is(Type::Float) && b.is(Type::Float))
      return decide(holds(kOpcode, a.as_float(), b.as_float()));
    if constexpr (kOpcode == Opcode::Identical || kOpcode == Opcode::NotIdentical) {
      const auto conclude = [&](bool is_same) OFFTRACE_INLINE_LAMBDA {
        return consume(pc->a) && consume(pc->b) &&
               decide(is_same == (kOpcode == Opcode::Identical));
      };
      if (b.is(Type::Null) && is_plain(pc->a)) return conclude(a.is(Type::Null));
      if (a.is(Type::String) && b.is(Type::String))
        return conclude(a.as_string()->equals(*b.as_string()));
    }
    const std::optional<bool> result = compare<kOpcode>(a, b);
    return result && consume(pc->a) && consume(pc->b) && decide(*result);
  }

  OFFTRACE_INLINE bool power() {
    const Value& base = (*this)[pc->a];
    const Value& exponent = (*this)[pc->b];
    return base.is(Type::Float) && base.as_float() != 0 && exponent.is_number() &&
           give(Value::number(std::pow(base.as_float(), exponent.as_double())));
  }
  OFFTRACE_INLINE bool order() {
    const Value& a = (*this)[pc->a];
    const Value& b = (*this)[pc->b];
    return a.is(Type::Int) && b.is(Type::Int) &&
           give(Value::integer(runtime::three_way(a.as_int(), b.as_int())));
  }
  OFFTRACE_INLINE bool invert() {
    const Value& value = (*this)[pc->a];
    return value.is(Type::Int) && give(Value::integer(~value.as_int()));
  }
  OFFTRACE_INLINE bool cast_to_float() {
    const Value& value = (*this)[pc->a];
    return value.is_number() && give(Value::number(value.as_double()));
  }
  OFFTRACE_INLINE bool negate() {
    const Value& value = (*this)[pc->a];
    return (value.is(Type::Bool) || value.is(Type::Int)) && give(Value::boolean(!value.as_bool()));
  }
  OFFTRACE_INLINE bool cast_to_int() {
    const Value& value = (*this)[pc->a];
    if (value.is(Type::Int)) return give(Value::integer(value.as_int()));
    return value.is(Type::Float) && runtime::fits_int(value.as_float()) &&
           give(Value::integer(static_cast<std::int64_t>(value.as_float())));
  }

  OFFTRACE_INLINE bool test(bool jumps_if) {
    const Value& value = (*this)[pc->a];
    if (value.is(Type::Bool) || value.is(Type::Int)) [[likely]]
      return branch(value.as_bool() == jumps_if);
    if (!value.is(Type::Null) && !value.is(Type::Object) && !value.is(Type::Array)) return false;
    const bool is_true = value.is(Type::Array) ? value.as_array()->size() != 0 : value.is_set();
    return consume(pc->a) && branch(is_true == jumps_if);
  }

  OFFTRACE_INLINE bool test_if_set() {
    return pc->a.is(Operand::Kind::Kept) && is_plain(pc->a) && branch(slot(pc->a).is_set());
  }

  OFFTRACE_INLINE bool test_if_given() { return branch(pc->extra < argument_count_of(frame)); }

 protected:
  using Number = runtime::Number;

  // Calls `use` with the result. Each kind of operand gets its own copy of that.
  template <typename Use>
  OFFTRACE_INLINE static bool on_numbers(runtime::Operation operation, const Value& left,
                                         const Value& right, const Use& use) {
    if (left.is(Type::Int) && right.is(Type::Int)) [[likely]] {
      const Number result = calculate(operation, left.as_int(), right.as_int());
      if (result.type == Type::Int) [[likely]]
        return use(Number(static_cast<std::int64_t>(result.bits)));
      return result.type == Type::Float && use(result);
    }
    if (left.is(Type::Float) && right.is(Type::Float)) [[likely]] {
      const Number result = calculate(operation, left.as_float(), right.as_float());
      return result.type == Type::Float && use(result);
    }
    if (!left.is_number() || !right.is_number()) return false;
    const Number result = calculate(operation, left.as_double(), right.as_double());
    return result.type == Type::Float && use(result);
  }

 private:
  // Not for `===` of two strings.
  template <Opcode kOpcode>
  [[gnu::noinline]] static std::optional<bool> compare(const Value& left, const Value& right) {
    if (kOpcode != Opcode::Identical && kOpcode != Opcode::NotIdentical) {
      if (left.is(Type::String) && right.is(Type::String))
        return holds(kOpcode, runtime::compare_strings(left.text(), right.text()), 0);
      if (!left.is_number() || !right.is_number()) return std::nullopt;
      return holds(kOpcode, left.as_double(), right.as_double());
    }
    const auto is_simple = [](const Value& value) {
      return value.is_defined() && !value.is(Type::Reference);
    };
    if (left.is(Type::Array) && right.is(Type::Array) && right.as_array()->size() == 0)
      return (left.as_array()->size() == 0) == (kOpcode == Opcode::Identical);
    if (!is_simple(left) || !is_simple(right) ||
        (left.type() == right.type() && (left.is(Type::Float) || left.is(Type::Array))))
      return std::nullopt;
    const bool is_same =
        left.type() == right.type() && (left.bits() == right.bits() || left.is(Type::Null));
    return is_same == (kOpcode == Opcode::Identical);
  }

  template <typename Scalar>
  OFFTRACE_INLINE static bool holds(Opcode comparison, Scalar left, Scalar right) {
    switch (comparison) {
      case Opcode::Equal:
      case Opcode::Identical: return left == right;
      case Opcode::Less: return left < right;
      case Opcode::LessOrEqual: return left <= right;
      default: return left != right;
    }
  }
};

}  // namespace offtrace::interp
