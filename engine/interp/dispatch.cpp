// The main loop: control flow, and shortcuts for the commonest cases of other instructions.
//
// A shortcut must not warn, throw or run PHP code, since the cursor is not kept up to date for it.
// When its case does not apply it breaks out of the switch, to execute().
#include "engine/interp/machine.h"
#include "engine/runtime/conversions.h"

namespace offtrace::interp {
namespace {

using bytecode::kCalleeSlot;
using bytecode::kHeaderSlots;
using runtime::Operation;

template <typename Number>
bool holds(Opcode comparison, Number left, Number right) {
  switch (comparison) {
    case Opcode::Equal:
    case Opcode::Identical: return left == right;
    case Opcode::Less: return left < right;
    case Opcode::LessOrEqual: return left <= right;
    default: return left != right;
  }
}

// A frame and the constants, as operands see them.
struct Operands {
  Value* frame;
  const Value* constants;

  Value& operator[](Operand operand) const {
    const Value* base = operand.is(Operand::Kind::Constant) ? constants : frame;
    return *reinterpret_cast<Value*>(reinterpret_cast<std::uintptr_t>(base) +
                                     operand.byte_offset());
  }
  Value& slot(Operand operand) const {
    return *reinterpret_cast<Value*>(reinterpret_cast<char*>(frame) + operand.byte_offset());
  }
  // Whether the operand can be taken without a warning or a look behind a reference.
  bool is_plain(Operand operand) const {
    return (*this)[operand].is_defined() && !(*this)[operand].is(Type::Reference);
  }
  Value take(Operand operand) const {
    if (operand.is(Operand::Kind::Temporary)) return std::move(slot(operand));
    return (*this)[operand];
  }
  void give(const Instruction* pc, Value value) const {
    slot(pc->result).initialize(std::move(value));
  }

  // An array's element under an int key, or null.
  Value* element(const Value& container, Operand key) const {
    if (!container.is(Type::Array) || !key.present() || !(*this)[key].is(Type::Int)) return nullptr;
    return container.as_array()->find((*this)[key].as_int());
  }
  // The slot of a declared property that this instruction has used on the same class, or null.
  static Value* property(const Value& object, const Instruction* pc) {
    if (!object.is(Type::Object) || object.as_object()->cls != pc->cache.key) return nullptr;
    return &object.as_object()->slots()[static_cast<const Property*>(pc->cache.value)->slot];
  }
};

[[gnu::always_inline]] inline bool try_arithmetic(Operation operation, Operands operands,
                                                  const Instruction* pc) {
  Value result = operate_on_numbers(operation, operands[pc->a], operands[pc->b]);
  if (!result.is_defined()) return false;
  operands.give(pc, std::move(result));
  return true;
}

// With `fuse`, also runs a branch on the result that comes next. Gives null if it does not apply.
[[gnu::always_inline]] inline const Instruction* try_comparison(Opcode opcode, Operands operands,
                                                                const Instruction* pc, bool fuse) {
  const Value& left = operands[pc->a];
  const Value& right = operands[pc->b];
  bool result = false;
  if (left.is(Type::Int) && right.is(Type::Int)) {
    result = holds(opcode, left.as_int(), right.as_int());
  } else if (left.is(Type::Float) && right.is(Type::Float)) {
    result = holds(opcode, left.as_float(), right.as_float());
  } else {
    return nullptr;
  }
  const Instruction* next = pc + 1;
  if (fuse && next->a == pc->result) {
    if (next->opcode == Opcode::JumpIfFalse) return result ? next + 1 : next->target();
    if (next->opcode == Opcode::JumpIfTrue) return result ? next->target() : next + 1;
  }
  operands.give(pc, Value::boolean(result));
  return next;
}

// Updates a number in place. The type may not change, in case the place has a declared one.
[[gnu::always_inline]] inline bool try_update(Value* target, Operand right, Operands operands,
                                              const Instruction* pc) {
  if (target == nullptr) return false;
  Value result =
      operate_on_numbers(pc->operation(), *target, right.present() ? operands[right] : *target);
  if (!result.is_defined() || result.type() != target->type()) return false;
  if (pc->result.present()) operands.give(pc, pc->extra != 0 ? *target : result);
  target->initialize(std::move(result));
  return true;
}

[[gnu::always_inline]] inline bool try_assign(Value* target, Operand source, Operands operands,
                                              const Instruction* pc) {
  if (target == nullptr || target->is(Type::Reference) || !operands.is_plain(source)) return false;
  *target = operands.take(source);
  if (pc->result.present()) operands.give(pc, *target);
  return true;
}

[[gnu::always_inline]] inline bool try_read(const Value* source, Operands operands,
                                            const Instruction* pc) {
  if (source == nullptr || !source->is_defined()) return false;
  Value value = source->deref();
  if (pc->a.is(Operand::Kind::Temporary)) operands.slot(pc->a).clear();
  operands.give(pc, std::move(value));
  return true;
}

// The element that an instruction may change without copying its array first, or null.
inline Value* own_element(Operands operands, const Instruction* pc) {
  const Value& container = operands.slot(pc->a).deref();
  Value* element = operands.element(container, pc->b);
  return element != nullptr && container.as_counted()->count == 1 ? element : nullptr;
}

}  // namespace

// Runs until a frame returns to native code, and gives its result with the cursor cleared. Gives an
// exception instead if `throw` or compiled code threw one at the cursor: that saves a C++ throw.
template <bool kSingleStep>
Value Machine::dispatch() {
  Operands operands{cursor.frame, program_.constants.data()};
  const Instruction* pc = cursor.pc;
  const auto save = [&] { cursor = {operands.frame, pc}; };
  const auto load = [&] {
    operands.frame = cursor.frame;
    pc = cursor.pc;
  };

  for (bool first = true; first || !kSingleStep; first = false) {
    switch (pc->opcode) {
#define ARITHMETIC(name, spelling)                             \
  case Opcode::name:                                           \
    if (!try_arithmetic(Operation::name, operands, pc)) break; \
    ++pc;                                                      \
    continue;
      OFFTRACE_ARITHMETIC(ARITHMETIC)
#undef ARITHMETIC

#define COMPARISON(name)                                                                      \
  case Opcode::name:                                                                          \
    if (const Instruction* next = try_comparison(Opcode::name, operands, pc, !kSingleStep)) { \
      pc = next;                                                                              \
      continue;                                                                               \
    }                                                                                         \
    break;
      COMPARISON(Equal)
      COMPARISON(NotEqual)
      COMPARISON(Identical)
      COMPARISON(NotIdentical)
      COMPARISON(Less)
      COMPARISON(LessOrEqual)
#undef COMPARISON

      case Opcode::Copy:
        if (!operands.is_plain(pc->a)) break;
        operands.give(pc, operands.take(pc->a));
        ++pc;
        continue;
      case Opcode::Assign:
        if (!try_assign(&operands.slot(pc->a), pc->b, operands, pc)) break;
        ++pc;
        continue;
      case Opcode::Update:
        if (!try_update(&operands.slot(pc->a).deref(), pc->b, operands, pc)) break;
        ++pc;
        continue;
      case Opcode::ReadElement:
        if (!try_read(operands.element(operands[pc->a].deref(), pc->b), operands, pc)) break;
        ++pc;
        continue;
      case Opcode::AssignElement:
        if (!try_assign(own_element(operands, pc), pc->c, operands, pc)) break;
        ++pc;
        continue;
      case Opcode::UpdateElement:
        if (!try_update(own_element(operands, pc), pc->c, operands, pc)) break;
        ++pc;
        continue;
      case Opcode::ReadProperty:
        if (!try_read(Operands::property(operands[pc->a], pc), operands, pc)) break;
        ++pc;
        continue;
      case Opcode::UpdateProperty:
        if (!try_update(Operands::property(operands[pc->a], pc), pc->c, operands, pc)) break;
        ++pc;
        continue;

      case Opcode::Jump: pc = pc->target(); continue;
      case Opcode::JumpIfTrue:
      case Opcode::JumpIfFalse: {
        const Value& value = operands[pc->a];
        if (!value.is(Type::Bool) && !value.is(Type::Int)) break;
        pc = value.as_bool() == (pc->opcode == Opcode::JumpIfTrue) ? pc->target() : pc + 1;
        continue;
      }

      case Opcode::Enter:
        if (argument_count_of(operands.frame) < pc->extra) {
          save();
          raise_too_few_arguments();
        }
        [[fallthrough]];
      case Opcode::LoopHeader:
        if (--steps_left < 0) {
          save();
          charge_steps(0);
        }
        ++pc;
        if (!kSingleStep && options_.hook != nullptr && --pc[-1].countdown <= 0) {
          save();
          if (Value thrown = options_.hook->on_hot(*this, pc[-1]); thrown.is_defined())
            return thrown;
          load();
        }
        continue;

      case Opcode::PrepareFunction:
        if (pc->cache.value == nullptr) break;
        operands.give(pc, Value::address(pc->cache.value));
        (&operands.slot(pc->result))[bytecode::kContextSlot].initialize(Value::null());
        ++pc;
        continue;
      case Opcode::CheckArgument: {
        const Callable& function = callable_of(operands.frame);
        if (function.is_variadic() ||
            !function.parameters[pc->extra].type.admits(operands.slot(pc->a).type())) {
          break;
        }
        ++pc;
        continue;
      }
      case Opcode::Call: {
        Value* frame = &operands.slot(pc->a);
        save();
        if (is_builtin(callable_of(frame))) break;
        const bool spreads = (pc->variant & bytecode::kSpreadsLast) != 0;
        enter(frame, spreads ? spread_arguments(frame, pc->extra) : pc->extra, pc);
        load();
        continue;
      }
      case Opcode::Return: {
        const bool is_plain = operands.is_plain(pc->a);
        if (!is_plain) save();
        Value result = is_plain ? operands.take(pc->a) : take(pc->a);
        Value* const frame = operands.frame;
        const Instruction* call_site = call_site_of(frame);
        release_slots(frame + kHeaderSlots, frame + pc->extra);
        release_slots(frame + kCalleeSlot, frame + kHeaderSlots);
        if (call_site == nullptr) {
          cursor = {};
          return result;
        }
        operands.frame -= call_site->a.index();
        if (result.is(Type::Reference) && (call_site->variant & bytecode::kKeepsReference) == 0) {
          result = result.deref();
        }
        if (call_site->result.present()) operands.give(call_site, std::move(result));
        pc = call_site + 1;
        continue;
      }

      case Opcode::Throw: save(); return check_throwable(read(pc->a));
      case Opcode::LeaveFinally: {
        Value link = operands.take(pc->a);
        if (link.is(Type::Object)) {
          save();
          return link;
        }
        pc = link.as_address<const Instruction>() + 1;
        continue;
      }
      default: break;
    }
    save();
    pc = execute(*pc) ? pc->target() : pc + 1;
  }
  save();
  return {};
}

Value Machine::interpret() {
  while (true) {
    Value outcome;
    try {
      outcome = dispatch<false>();
      if (cursor.frame == nullptr) return outcome;
    } catch (runtime::Thrown& thrown) {
      outcome = std::move(thrown.object);
    }
    unwind(std::move(outcome));
  }
}

void Machine::step() {
  dispatch<true>();
}

}  // namespace offtrace::interp
