#include "fuzz/random_ir/evaluator.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace offtrace::fuzz {
namespace {

using jit::Condition;
using jit::Ir;
using jit::Op;
using jit::Ref;
using runtime::Type;
using runtime::Value;
using Bits = std::int64_t;

template <typename Number>
bool holds(Condition condition, Number left, Number right) {
  switch (condition) {
    case Condition::Equal: return left == right;
    case Condition::NotEqual: return left != right;
    case Condition::Less: return left < right;
    case Condition::LessOrEqual: return left <= right;
    default: return std::bit_cast<std::uint64_t>(left) < std::bit_cast<std::uint64_t>(right);
  }
}

// Nothing if the operation leaves by its guard.
std::optional<Bits> compute(Op op, Bits a, Bits b) {
  const auto x = std::bit_cast<double>(a);
  const auto y = std::bit_cast<double>(b);
  Bits result = 0;
  const auto unless = [&](bool overflowed) {
    return overflowed ? std::nullopt : std::optional(result);
  };
  switch (op) {
    case Op::Add:
    case Op::AddChecked: return unless(__builtin_add_overflow(a, b, &result));
    case Op::Subtract:
    case Op::SubtractChecked: return unless(__builtin_sub_overflow(a, b, &result));
    case Op::Multiply:
    case Op::MultiplyChecked: return unless(__builtin_mul_overflow(a, b, &result));
    case Op::Quotient: return a / b;
    case Op::Remainder: return a % b;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::ShiftLeft: return a << b;
    case Op::ShiftRight: return a >> b;
    case Op::Minimum: return std::min(a, b);
    case Op::Maximum: return std::max(a, b);
    case Op::FloatAdd: return std::bit_cast<Bits>(x + y);
    case Op::FloatSubtract: return std::bit_cast<Bits>(x - y);
    case Op::FloatMultiply: return std::bit_cast<Bits>(x * y);
    case Op::FloatDivide: return std::bit_cast<Bits>(x / y);
    case Op::FloatAbsolute: return std::bit_cast<Bits>(std::fabs(x));
    case Op::SquareRoot: return std::bit_cast<Bits>(std::sqrt(x));
    case Op::IntToFloat: return std::bit_cast<Bits>(static_cast<double>(a));
    case Op::FloatToInt:
      return std::fabs(x) < 0x1p63 ? std::optional(static_cast<Bits>(x)) : std::nullopt;
    default: return a;  // BoolToInt
  }
}

}  // namespace

Ref IrEvaluator::run(const jit::Trace& trace) {
  values_.assign(trace.code.size(), 0);
  std::uint32_t index = 0;
  while (step(trace, Ref{index})) {
    index = (trace.code[index].op == Op::LoopBack ? index_of(trace.loop) : index) + 1;
  }
  snapshot_.clear();
  for (const jit::Snapshot::Entry& entry : trace.snapshots[trace.code[index].snapshot].entries) {
    snapshot_.push_back(
        {entry.slot, Value::adopt(trace[entry.value].type, values_[index_of(entry.value)])});
  }
  return Ref{index};
}

void IrEvaluator::restore() {
  for (const auto& [slot, value] : snapshot_) frame_[slot] = value;
}

// False if it leaves.
bool IrEvaluator::step(const jit::Trace& trace, Ref ref) {
  const Ir& instruction = trace[ref];
  const Bits a = values_[index_of(instruction.a)];
  const Bits b = values_[index_of(instruction.b)];
  Bits& result = values_[index_of(ref)];
  const auto slot = [&]() -> Value& { return frame_[instruction.immediate / sizeof(Value)]; };
  const auto test = [&] {
    if (trace[instruction.a].type != Type::Float) return holds(instruction.condition, a, b);
    return holds(instruction.condition, std::bit_cast<double>(a), std::bit_cast<double>(b));
  };
  switch (instruction.op) {
    case Op::Start:
    case Op::Phi: break;
    case Op::Constant: result = instruction.immediate; break;
    case Op::Inherited: result = snapshot_[instruction.immediate].value.as_int(); break;
    case Op::Loop: enter_phis(trace, &Ir::a); break;
    case Op::LoopBack: enter_phis(trace, &Ir::b); break;
    case Op::Compare: result = test() ? 1 : 0; break;
    case Op::Select:
      result = values_[index_of(test() == instruction.expected ? instruction.c : instruction.d)];
      break;
    case Op::Guard:
    case Op::Branch: return test() == instruction.expected;
    case Op::CheckType: return slot().is(instruction.type);
    case Op::Load: result = slot().as_int(); break;
    case Op::Store: slot() = Value::adopt(trace[instruction.b].type, b); break;
    case Op::Query: result = 1; break;  // strings_are_same, of one string
    case Op::ChargeSteps: return (steps_ -= instruction.immediate) >= 0;
    case Op::Exit: return false;
    default: {
      const std::optional<Bits> computed = compute(instruction.op, a, b);
      result = computed.value_or(0);
      return computed.has_value();
    }
  }
  return true;
}

void IrEvaluator::enter_phis(const jit::Trace& trace, Ref Ir::*operand) {
  const std::vector<Bits> before = values_;
  trace.for_each([&](Ref ref, const Ir& instruction) {
    if (instruction.op == Op::Phi) values_[index_of(ref)] = before[index_of(instruction.*operand)];
  });
}

}  // namespace offtrace::fuzz
