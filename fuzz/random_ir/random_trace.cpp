#include "fuzz/random_ir/random_trace.h"

#include <algorithm>
#include <cmath>

#include "engine/jit/helpers.h"

namespace offtrace::fuzz {
namespace {

using jit::Condition;
using jit::Ir;
using jit::Op;
using jit::Ref;
using runtime::Type;
using runtime::Value;

constexpr std::array<std::int64_t, 12> kEdgeInts = {0,         -1,        63,        64,
                                                    1000003,   INT32_MAX, 1LL << 31, UINT32_MAX,
                                                    INT32_MIN, 1LL << 53, INT64_MAX, INT64_MIN};
constexpr std::array<double, 8> kEdgeFloats = {0.0,    -0.0,    0.1,      1e300,
                                               0x1p63, -0x1p63, INFINITY, NAN};
constexpr std::array kIntOps = {
    Op::AddChecked, Op::SubtractChecked, Op::MultiplyChecked, Op::And, Op::Or,
    Op::Xor,        Op::Minimum,         Op::Maximum};
constexpr std::array kFloatOps = {Op::FloatAdd, Op::FloatSubtract, Op::FloatMultiply,
                                  Op::FloatDivide};
constexpr std::array kConditions = {Condition::Equal, Condition::NotEqual, Condition::Less,
                                    Condition::LessOrEqual, Condition::Below};

class TraceMaker {
 public:
  TraceMaker(Choices& choices, const Value& text, const jit::InlinedFrame& frame)
      : choices_(choices), text_(text), frame_(frame) {}

  jit::Trace make(const jit::Exit* parent) {
    if (parent != nullptr) inherit(*parent);
    for (std::size_t count = choices_.below(kRandomSlots); count > 0; --count) load();
    add_instructions();
    if (choices_.one_in(3)) {
      add({.op = Op::Exit});
    } else {
      add_loop();
    }
    return std::move(trace_);
  }

 private:
  std::vector<Ref>& pool(Type type) { return type == Type::Float ? floats_ : ints_; }
  Type some_type() { return choices_.one_in(3) ? Type::Float : Type::Int; }

  Ref add(Ir instruction) {
    if (instruction.has(jit::kGuard)) instruction.snapshot = add_snapshot();
    const Ref ref{static_cast<std::uint32_t>(trace_.code.size())};
    trace_.code.push_back(instruction);
    const bool is_number = instruction.type == Type::Int || instruction.type == Type::Float;
    if (is_number && instruction.has(jit::kValue) && !instruction.is_constant())
      pool(instruction.type).push_back(ref);
    return ref;
  }
  Ref add(Op op, Type type, Ref a, Ref b = Ref::None) { return add({op, type, a, b}); }
  Ref constant(const Value& value) {
    return add({.op = Op::Constant, .type = value.type(), .immediate = value.as_int()});
  }
  Ref integer(std::int64_t value) { return constant(Value::integer(value)); }

  // Any value so far, the latest ones most often.
  Ref operand(Type type) {
    const std::vector<Ref>& values = pool(type);
    if (values.empty() || choices_.one_in(8)) return constant(random_number(choices_, type));
    const std::size_t reach = std::min<std::size_t>(values.size(), choices_.one_in(2) ? 256 : 3);
    return values[values.size() - 1 - choices_.below(reach)];
  }

  std::uint32_t add_snapshot() {
    jit::Snapshot snapshot{.frames = {frame_}};
    for (std::size_t slot = choices_.below(8); slot < kRandomSlots; slot += 1 + choices_.below(8)) {
      snapshot.entries.push_back({static_cast<int>(slot), operand(some_type())});
    }
    trace_.snapshots.push_back(std::move(snapshot));
    return trace_.snapshots.size() - 1;
  }

  // One value for each place that the parent uses.
  void inherit(const jit::Exit& parent) {
    std::vector<jit::Location> taken = {jit::Location()};
    for (const jit::Exit::Entry& entry : parent.entries) {
      if (std::find(taken.begin(), taken.end(), entry.location) != taken.end()) continue;
      taken.push_back(entry.location);
      add({.op = Op::Inherited, .type = entry.type, .immediate = &entry - parent.entries.data()});
    }
  }

  // A slot keeps its type until an exit.
  Ir access_slot(Op op) {
    const std::size_t slot = choices_.below(kRandomSlots);
    return {.op = op,
            .type = slot % 2 == 0 ? Type::Int : Type::Float,
            .immediate = static_cast<std::int64_t>(slot * sizeof(Value))};
  }
  void load() {
    Ir load = access_slot(Op::CheckType);
    if (choices_.one_in(4)) add(load);
    load.op = Op::Load;
    add(load);
  }
  void store() {
    Ir store = access_slot(Op::Store);
    store.b = operand(std::exchange(store.type, Type::Undefined));
    add(store);
  }

  Ir test(Op op) {
    const Type type = some_type();
    const Ref left = operand(type);
    return {.op = op,
            .a = left,
            .b = type == Type::Int && choices_.one_in(2) ? integer(0) : operand(type),
            .condition =
                kConditions[choices_.below(kConditions.size() - (type == Type::Float ? 1 : 0))]};
  }

  void binary(Op op, Type type) {
    const Ref left = operand(type);
    add(op, type, left, operand(type));
  }

  // Those that rely on something about their operands get ones that have it.
  void restricted(Op op) {
    Ref left = operand(Type::Int);
    Ref right = operand(Type::Int);
    if (op == Op::ShiftLeft || op == Op::ShiftRight) {
      right = choices_.one_in(2) ? integer(choices_.below(64))
                                 : add(Op::And, Type::Int, right, integer(63));
    } else if (op == Op::Quotient || op == Op::Remainder) {
      for (const int bad : {0, -1}) {
        add({.op = Op::Guard, .a = right, .b = integer(bad), .condition = Condition::NotEqual});
      }
    } else {
      left = add(Op::ShiftRight, Type::Int, left, integer(33));
      right = add(Op::ShiftRight, Type::Int, right, integer(33));
    }
    add(op, Type::Int, left, right);
  }

  void select() {
    Ir select = test(Op::Select);
    if (trace_[select.a].type == Type::Float && is_equality(select.condition))
      select.condition = Condition::Less;
    select.expected = choices_.one_in(2);
    select.type = some_type();
    select.c = operand(select.type);
    select.d = operand(select.type);
    add(select);
  }

  void add_instruction() {
    switch (choices_.below(16)) {
      case 0: return load();
      case 1: return store();
      case 2:
      case 3: add(test(Op::Branch)); return;
      case 4: {
        Ir comparison = test(Op::Compare);
        comparison.type = Type::Bool;
        add(Op::BoolToInt, Type::Int, add(comparison));
        return;
      }
      case 5: {
        const Ref text = constant(text_);
        add({.op = Op::Query,
             .type = Type::Int,
             .a = text,
             .b = text,
             .immediate = static_cast<int>(jit::Helper::strings_are_same)});
        return;
      }
      case 6:
        if (choices_.one_in(3)) {
          add(Op::FloatToInt, Type::Int, operand(Type::Float));
        } else {
          add(Op::IntToFloat, Type::Float, operand(Type::Int));
        }
        return;
      case 7:
        add(choices_.one_in(3) ? Op::SquareRoot : Op::FloatAbsolute, Type::Float,
            operand(Type::Float));
        return;
      case 8:
      case 9:
        return restricted(
            choices_.one_of(std::array{Op::Add, Op::Subtract, Op::Multiply, Op::Quotient,
                                       Op::Remainder, Op::ShiftLeft, Op::ShiftRight}));
      case 10:
      case 11: return binary(choices_.one_of(kFloatOps), Type::Float);
      case 12: {  // as in a real trace, the exit of an overflow needs the operand
        const Ref left = operand(Type::Int);
        const Ref checked = add(kIntOps[choices_.below(3)], Type::Int, left, operand(Type::Int));
        trace_.snapshots[trace_[checked].snapshot].entries.front().value = left;
        return;
      }
      case 13: return select();
      default: return binary(choices_.one_of(kIntOps), Type::Int);
    }
  }

  void add_instructions() {
    for (std::size_t count = choices_.below(48); count > 0; --count) add_instruction();
  }

  void add_loop() {
    std::vector<Ref> initial(choices_.below(16));
    for (Ref& value : initial) value = operand(some_type());
    trace_.loop = add({.op = Op::Loop});
    std::vector<Ref> phis;
    phis.reserve(initial.size());
    for (const Ref value : initial) phis.push_back(add(Op::Phi, trace_[value].type, value));
    add_instructions();
    const Ref last_exit = add({.op = Op::ChargeSteps, .immediate = 1});
    if (choices_.one_in(2)) {
      std::vector<jit::Snapshot::Entry>& entries =
          trace_.snapshots[trace_[last_exit].snapshot].entries;
      entries.clear();
      for (const Ref phi : phis) entries.push_back({static_cast<int>(entries.size()), phi});
    }
    // Phis that take each other's values make the cycles of a parallel move.
    for (const Ref phi : phis) trace_[phi].b = phi;
    for (const Ref phi : phis) {
      const Ref other = choices_.one_of(phis);
      if (choices_.one_in(2)) {
        const Ref next = operand(trace_[phi].type);
        trace_[phi].b = next;
      } else if (trace_[other].type == trace_[phi].type) {
        std::swap(trace_[phi].b, trace_[other].b);
      }
    }
    add({.op = Op::LoopBack});
  }

  Choices& choices_;
  const Value& text_;
  const jit::InlinedFrame& frame_;
  jit::Trace trace_;
  std::vector<Ref> ints_;
  std::vector<Ref> floats_;
};

}  // namespace

Value random_number(Choices& choices, Type type) {
  if (choices.one_in(6)) {
    return type == Type::Int ? Value::integer(choices.one_of(kEdgeInts))
                             : Value::number(choices.one_of(kEdgeFloats));
  }
  const std::int64_t small = static_cast<std::int64_t>(choices.below(256)) - 100;
  return type == Type::Int ? Value::integer(small) : Value::number(static_cast<double>(small) / 4);
}

jit::Trace random_trace(Choices& choices, const jit::Exit* parent, const Value& text,
                        const jit::InlinedFrame& frame) {
  return TraceMaker(choices, text, frame).make(parent);
}

}  // namespace offtrace::fuzz
