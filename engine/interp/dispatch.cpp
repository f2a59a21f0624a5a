// The main loop: control flow and calls. Other instructions try a shortcut, and if it does not
// apply they break out of the switch, to execute().
#include "engine/interp/machine.h"
#include "engine/interp/shortcuts.h"

namespace offtrace::interp {

using bytecode::kCalleeSlot;
using bytecode::kHeaderSlots;
using runtime::Operation;

// Runs until a frame returns to native code, and gives its result with the cursor cleared. Gives an
// exception instead if `throw` or compiled code threw one at the cursor: that saves a C++ throw.
template <bool kSingleStep>
Value Machine::dispatch() {
  Shortcuts now(cursor, program_.constants.data());
  const Instruction*& pc = now.pc;
  const auto save = [&] { cursor = {now.frame, pc}; };
  const auto load = [&] {
    now.frame = cursor.frame;
    pc = cursor.pc;
  };
  const auto branch = [&](bool jumps) { pc = jumps ? pc->target() : pc + 1; };
  // A branch on the result that comes next is taken at once.
  const auto give_truth = [&](bool truth) {
    const Instruction* next = pc + 1;
    const bool is_tested =
        next->opcode == Opcode::JumpIfFalse || next->opcode == Opcode::JumpIfTrue;
    if (!kSingleStep && is_tested && next->a == pc->result) {
      pc = next;
      branch(truth == (next->opcode == Opcode::JumpIfTrue));
    } else {
      now.give(Value::boolean(truth));
      pc = next;
    }
  };

  for (bool first = true; first || !kSingleStep; first = false) {
    bool truth = false;
    switch (pc->opcode) {
#define SHORTCUT(name, shortcut)    \
  case Opcode::name:                \
    if (!now.shortcut) [[unlikely]] \
      break;                        \
    ++pc;                           \
    continue;
#define ARITHMETIC(name) SHORTCUT(name, arithmetic(Operation::name))
#define COMPARISON(name)                                \
  case Opcode::name:                                    \
    if (!now.compare(Opcode::name, truth)) [[unlikely]] \
      break;                                            \
    give_truth(truth);                                  \
    continue;
      ARITHMETIC(Add)
      ARITHMETIC(Subtract)
      ARITHMETIC(Multiply)
      ARITHMETIC(Divide)
      ARITHMETIC(Modulo)
      ARITHMETIC(ShiftLeft)
      ARITHMETIC(ShiftRight)
      ARITHMETIC(BitAnd)
      ARITHMETIC(BitOr)
      ARITHMETIC(BitXor)
      COMPARISON(Equal)
      COMPARISON(NotEqual)
      COMPARISON(Identical)
      COMPARISON(NotIdentical)
      COMPARISON(Less)
      COMPARISON(LessOrEqual)
      SHORTCUT(Copy, copy())
      SHORTCUT(Free, free())
      SHORTCUT(Assign, assign_variable())
      SHORTCUT(Reference, share_reference())
      SHORTCUT(ReadConstant, read_constant())
      SHORTCUT(LoadCaptured, load_captured())
      SHORTCUT(ReadElement, read_element())
      SHORTCUT(ElementPlace, element_place())
      SHORTCUT(AssignElement, assign_element())
      SHORTCUT(UpdateElement, update_element())
      SHORTCUT(NextValue, next_value())
      SHORTCUT(ReadProperty, read_property())
      SHORTCUT(AssignProperty, assign_property())
      SHORTCUT(UpdateProperty, update_property())
      SHORTCUT(FindClass, find_class())
      SHORTCUT(ClassConstant, class_constant())
      SHORTCUT(PrepareFunction, prepare_function())
      SHORTCUT(PrepareMethod, prepare_method())
      SHORTCUT(PrepareConstructor, prepare_method())
      SHORTCUT(PrepareStatic, prepare_static())
      SHORTCUT(PrepareCallable, prepare_closure())
      SHORTCUT(SendVariable, send())
      SHORTCUT(SendValue, send())
      SHORTCUT(SendResult, send())
      SHORTCUT(CheckArgument, check_argument())
      SHORTCUT(CheckResult, check_result())
#undef COMPARISON
#undef ARITHMETIC
#undef SHORTCUT

      // Text needs memory, which can run out, so these two have to save the cursor.
      case Opcode::Concat: {
        if (!now[pc->a].is(Type::String) || !now.is_plain(pc->b)) break;
        save();
        Value left = now.take(pc->a);
        now.give(operate(*this, Operation::Concat, std::move(left), now.take(pc->b)));
        ++pc;
        continue;
      }
      case Opcode::Update:
        if (!now.update_variable()) [[unlikely]] {
          Value& text = now.slot(pc->a);
          if (pc->operation() != Operation::Concat || pc->result.present() ||
              !text.is(Type::String) || !now[pc->b].is(Type::String)) {
            break;
          }
          save();
          const Value tail = now.take(pc->b);
          text = operate(*this, Operation::Concat, std::move(text), tail);
        }
        ++pc;
        continue;

      case Opcode::JumpIfTrue:
        if (!now.test(truth)) break;
        branch(truth);
        continue;
      case Opcode::JumpIfFalse:
        if (!now.test(truth)) break;
        branch(!truth);
        continue;
      case Opcode::JumpIfSet:
        if (!pc->a.is(Operand::Kind::Kept) || !now.is_plain(pc->a)) break;
        branch(now.slot(pc->a).is_set());
        continue;
      case Opcode::JumpIfByReference:
        if (pc->variant != 0) break;
        branch(now.sends_reference());
        continue;

      case Opcode::Jump:
        pc = pc->target();
        if (kSingleStep || pc->opcode != Opcode::LoopHeader) continue;
        [[fallthrough]];
      case Opcode::LoopHeader:
      count_step:
        if (--steps_left < 0) [[unlikely]] {
          save();
          charge_steps(0);
        }
        ++pc;
        if (!kSingleStep && options_.hook != nullptr && --pc[-1].countdown <= 0) {
          save();
          Value thrown = options_.hook->on_hot(*this, pc[-1]);
          if (thrown.is_defined()) return thrown;
          load();
        }
        continue;
      case Opcode::Enter:
        if (argument_count_of(now.frame) < pc->extra) [[unlikely]] {
          save();
          raise_too_few_arguments();
        }
        goto count_step;

      case Opcode::Call: {
        Value* const frame = &now.slot(pc->a);
        const Callable& callee = callable_of(frame);
        if (is_builtin(callee)) {
          if (!now.call_builtin(callee)) break;
          ++pc;
          continue;
        }
        const auto* function = static_cast<const Function*>(pc->cache.value);
        if (function != &callee || frame + function->slot_count > stack_.limit()) [[unlikely]] {
          // The checkers' poison is the general case's job.
          if (is_plain_call(callee, *pc) && !options_.checkers) pc->cache.value = &callee;
          save();
          const bool spreads = (pc->variant & bytecode::kSpreadsLast) != 0;
          enter(frame, spreads ? spread_arguments(frame, pc->extra) : pc->extra, pc);
          load();
          continue;
        }
        frame[bytecode::kCallSiteSlot].initialize(Value::address(pc));
        frame[bytecode::kArgumentCountSlot].initialize(Value::integer(pc->extra));
        const Value* const end = frame + function->variables_end();
        for (Value* local = frame + kHeaderSlots + pc->extra; local < end; ++local)
          local->initialize({});
        const bool has_enough = pc->extra >= function->required;
        now.frame = frame;
        pc = function->code.data();
        if (!kSingleStep && has_enough) goto count_step;
        continue;
      }
      case Opcode::Return: {
        const bool is_plain = now.is_plain(pc->a);
        if (!is_plain) save();
        Value result = is_plain ? now.take(pc->a) : take(pc->a);
        Value* const frame = now.frame;
        const Instruction* call_site = call_site_of(frame);
        release_slots(frame + kHeaderSlots, frame + pc->extra);
        for (const Slot slot :
             {kCalleeSlot, bytecode::kContextSlot, bytecode::kArgumentCountSlot}) {
          if (frame[slot].is_counted()) frame[slot].clear();
        }
        if (call_site == nullptr) {
          cursor = {};
          return result;
        }
        now.frame -= call_site->a.index();
        pc = call_site;
        if (result.is(Type::Reference) && (pc->variant & bytecode::kKeepsReference) == 0) {
          result = result.deref();
        }
        if (pc->result.present()) now.give(std::move(result));
        ++pc;
        continue;
      }

      case Opcode::Throw: save(); return check_throwable(read(pc->a));
      case Opcode::LeaveFinally: {
        Value link = now.take(pc->a);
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
    branch(execute(*pc));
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
