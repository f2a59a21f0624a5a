// Running the program's error handler in the middle of an instruction.
//
// PHP may go on with the instruction after the handler has thrown, and may look at an operand again
// after the handler has changed it. The engine does neither, and refuses where that could show.
#include "engine/bytecode/flow.h"
#include "engine/interp/machine.h"

namespace offtrace::interp {
namespace {

using runtime::Level;

[[noreturn]] void refuse_throw() {
  runtime::refuse("an error handler that throws where PHP would finish the operation");
}

// Such come from trigger_error(), or from passing the arguments.
bool stops_builtin(Level level) {
  return level >= Level::UserWarning;
}

// Whether going on with null for a variable that is not set could store something, or fail as well.
bool can_tell_null_from_nothing(const Cursor& at) {
  switch (at.pc->opcode) {
    case Opcode::Divide:
    case Opcode::Modulo:
    case Opcode::ShiftLeft:
    case Opcode::ShiftRight:
    case Opcode::BitNot: return true;
    case Opcode::Return: return !function_of(at.frame).regions.empty();
    case Opcode::Assign:  // see assign_variable()
    case Opcode::Copy:
    case Opcode::Free:
    case Opcode::Echo:
    case Opcode::Throw:
    case Opcode::Clone:
    case Opcode::AddElement:
    case Opcode::ReadElement:
    case Opcode::ReadProperty:
    case Opcode::FindClass:
    case Opcode::InstanceOf:
    case Opcode::SendVariable:
    case Opcode::SendValue:
    case Opcode::SendResult:
    case Opcode::Capture:
    case Opcode::CheckResult:
    case Opcode::StartIteration: return false;
    default:
      return !is_operator(at.pc->opcode) && !is_prepare(at.pc->opcode) && !is_jump(at.pc->opcode);
  }
}

// Holds what the running instruction works on. A write to any of it then has to make a copy, which
// shows, and which leaves the instruction's addresses good.
class OperandWatch {
 public:
  explicit OperandWatch(const Machine& machine) {
    if (!is_php_code(machine.cursor)) return;
    const Instruction* pc = machine.cursor.pc;
    watch_path_to(machine, pc);
    bytecode::for_each_operand(*pc, [&](Operand operand, bytecode::Role) {
      if (operand.is(Operand::Kind::Variable)) watch(machine.slot(operand));
    });
  }

  void check() const {
    for (const auto& [place, old] : watched_) {
      const Value& now = place->deref();
      if (now.type() != old.type() || (now.is_set() && now.bits() != old.bits())) {
        runtime::refuse(
            "an error handler that changes an operand of the operation that it interrupts");
      }
    }
  }

 private:
  static bool gives_place(Opcode opcode) {
    return opcode == Opcode::ElementPlace || opcode == Opcode::PropertyPlace ||
           opcode == Opcode::StaticPlace;
  }

  // The steps of a path come one after the other. The outermost is watched first, since the rest
  // lie in it.
  void watch_path_to(const Machine& machine, const Instruction* pc) {
    if (pc->opcode == Opcode::Enter) return;
    const Instruction* step = pc - 1;
    if (!gives_place(step->opcode) || step->result.kept() != pc->a) return;
    watch_path_to(machine, step);
    if (step->opcode != Opcode::StaticPlace) {
      const Value& container = machine.place(step->a);
      watch(container);
      if (container.deref().is(Type::Object))
        watch(container.deref().as_object()->dynamic_properties);
    }
    watch(machine.place(pc->a));
  }

  void watch(const Value& place) { watched_.emplace_back(&place, place.deref()); }

  std::vector<std::pair<const Value*, Value>> watched_;
};

}  // namespace

// Says whether there is one, and it dealt with the error.
bool Machine::call_error_handler(Level level, const std::string& message, std::uint32_t line) {
  const auto bit = static_cast<std::int64_t>(level);
  if (error_handlers.empty() || !error_handlers.back().callback.is_set() ||
      (error_handlers.back().levels & bit) == 0) {
    return false;
  }
  // It is out of force while it runs, and comes back unless it has put another in its place.
  struct Suspension {
    std::vector<Handler>& handlers;
    Value callback;
    ~Suspension() {
      if (handlers.empty()) handlers.emplace_back();
      if (!handlers.back().callback.is_set()) handlers.back().callback = std::move(callback);
    }
  } suspension{error_handlers, std::exchange(error_handlers.back().callback, Value::null())};
  const Value arguments[] = {Value::integer(bit), Value::string(message),
                             Value::string(program_.path), Value::integer(line)};
  const OperandWatch operands(*this);
  const bool is_in_builtin = cursor.frame != nullptr && !is_php_code(cursor);
  Value handled;
  try {
    handled = call(suspension.callback, arguments);
  } catch (const runtime::Thrown&) {
    operands.check();
    if (is_in_builtin && !stops_builtin(level)) refuse_throw();
    throw;
  }
  operands.check();
  return !handled.is(Type::Bool) || handled.as_bool();
}

void Machine::without_throwing(const std::function<void()>& diagnose) {
  try {
    diagnose();
  } catch (const runtime::Thrown&) {
    refuse_throw();
  }
}

void Machine::warn_undefined(Operand variable) {
  const auto diagnose = [&] {
    warn("Undefined variable ${}",
         function_of(cursor.frame).variables[variable.index() - bytecode::kHeaderSlots]);
  };
  can_tell_null_from_nothing(cursor) ? without_throwing(diagnose) : diagnose();
}

}  // namespace offtrace::interp
