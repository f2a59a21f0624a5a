#include "engine/jit/ir/verifier.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/runtime/stop.h"

namespace offtrace::jit {
namespace {

bool is_end(Op op) {
  return op == Op::LoopBack || op == Op::Link || op == Op::Exit;
}

bool is_pointer(Type type) {
  return type >= Type::Address;
}

class Verifier {
 public:
  Verifier(const Trace& trace, std::string_view pass) : trace_(trace), pass_(pass) {}

  void run() {
    trace_.for_each([&](Ref ref, const Ir& instruction) {
      current_ = ref;
      require(is_end(instruction.op) == (index_of(ref) + 1 == trace_.code.size()),
              "a trace has one end, which comes last");
      if (instruction.op == Op::Phi) return check_phi(instruction);
      for_each_operand(instruction, [&](Ref operand) { check_use(operand, ref); });
      require(has_right_types(instruction), "its operands have the wrong types");
      require((instruction.op != Op::Loop || ref == trace_.loop) &&
                  (instruction.op != Op::LoopBack || trace_.loop != Ref::None),
              "a trace has one loop at most");
      if (instruction.has(kGuard)) check_snapshot(instruction.snapshot);
    });
  }

 private:
  void require(bool holds, std::string_view rule) const {
    if (holds) return;
    runtime::fail_check(fmt::format("IR verifier, after {}: {} (v{}): {}", pass_,
                                    info_of(trace_[current_].op).name, index_of(current_), rule));
  }

  void check_use(Ref value, Ref before) const {
    require(value < before, "it uses a value before its definition");
    require(trace_[value].has(kValue), "it uses an instruction that has no value");
    require(!trace_[value].is_dead, "it uses a value that has been removed");
  }

  void check_phi(const Ir& phi) const {
    require(trace_.is_in_loop(current_), "it is outside the loop");
    check_use(phi.a, trace_.loop);
    check_use(phi.b, Ref{static_cast<std::uint32_t>(trace_.code.size())});
    require(trace_[phi.a].type == phi.type && trace_[phi.b].type == phi.type,
            "its type changes round the loop");
  }

  bool has_right_types(const Ir& instruction) const {
    const Op op = instruction.op;
    const Type a = trace_[instruction.a].type;
    const Type b = trace_[instruction.b].type;
    const auto is = [&](Type result, Type left, Type right) {
      return instruction.type == result && a == left && b == right;
    };
    if (op == Op::Xor && is(Type::Bool, Type::Bool, Type::Bool)) return true;
    if (op >= Op::Add && op <= Op::Maximum) return is(Type::Int, Type::Int, Type::Int);
    if (op >= Op::FloatAdd && op <= Op::FloatDivide)
      return is(Type::Float, Type::Float, Type::Float);
    if (op >= Op::Compare && op <= Op::Branch) return a == b || (is_pointer(a) && is_pointer(b));
    if (op >= Op::CheckType && op <= Op::AddressOf)
      return instruction.a == Ref::None || is_pointer(a);
    switch (op) {
      case Op::FloatAbsolute:
      case Op::SquareRoot: return is(Type::Float, Type::Float, Type::Undefined);
      case Op::BoolToInt: return is(Type::Int, Type::Bool, Type::Undefined);
      case Op::IntToFloat: return is(Type::Float, Type::Int, Type::Undefined);
      case Op::FloatToInt: return is(Type::Int, Type::Float, Type::Undefined);
      case Op::Select:
        return a == b && !(a == Type::Float && is_equality(instruction.condition)) &&
               trace_[instruction.c].type == instruction.type &&
               trace_[instruction.d].type == instruction.type;
      case Op::Offset: return is_pointer(a) && b == Type::Int;
      case Op::Retain:
      case Op::Release: return runtime::is_counted(a);
      default: return true;
    }
  }

  void check_snapshot(std::uint32_t number) const {
    require(number < trace_.snapshots.size(), "it has no snapshot");
    const Snapshot& snapshot = trace_.snapshots[number];
    require(!snapshot.frames.empty(), "its snapshot has no frame");
    const auto is_not_after = [](const Snapshot::Entry& left, const Snapshot::Entry& right) {
      return right.slot <= left.slot;
    };
    require(std::adjacent_find(snapshot.entries.begin(), snapshot.entries.end(), is_not_after) ==
                snapshot.entries.end(),
            "its snapshot names a slot twice, or out of order");
    for (const Snapshot::Entry& entry : snapshot.entries) check_use(entry.value, current_);
  }

  const Trace& trace_;
  std::string_view pass_;
  Ref current_ = Ref::None;
};

}  // namespace

void verify(const Trace& trace, std::string_view pass) {
  Verifier(trace, pass).run();
}

}  // namespace offtrace::jit
