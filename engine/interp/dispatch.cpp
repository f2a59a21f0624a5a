// The main loop. Each handler ends by jumping straight to the next instruction's. Most only try a
// shortcut, and fall back on execute(); those for control flow and calls are written out here.
#include "engine/interp/machine.h"
#include "engine/interp/shortcuts/calls.h"
#include "engine/runtime/conversions.h"

namespace offtrace::interp {
namespace {

using bytecode::kHeaderSlots;

// Completes the frame of a call whose arguments the function takes as they are.
[[gnu::always_inline]] inline void fill_frame(Value* frame, const Function& function,
                                              const Instruction* call) {
  mark_call(frame, call, call->extra);
  const Value* const end = frame + function.variables_end();
  for (Value* local = frame + kHeaderSlots + call->extra; local < end; ++local)
    local->initialize({});
}

// The variables first, then the header: objects give their numbers back in this order.
[[gnu::always_inline]] inline void empty_frame(Value* frame, Slot variables_end) {
  release_slots(frame + kHeaderSlots, frame + variables_end);
  release_slots(frame + bytecode::kCalleeSlot, frame + bytecode::kCalleeSlot + 1);
  release_slots(frame + bytecode::kContextSlot, frame + bytecode::kContextSlot + 1);
  release_slots(frame + bytecode::kArgumentCountSlot, frame + kHeaderSlots);
}

}  // namespace

// Runs until a frame returns to native code, and gives its result with the cursor cleared. Gives an
// exception instead if `throw` or compiled code threw one at the cursor: that saves a C++ throw.
// NOLINTNEXTLINE(readability-function-size): the handlers have to share one function
Value Machine::dispatch(bool single_step) {
#define ROW(name, ...) &&name,
  static const void* const kHandlers[] = {OFFTRACE_LOOP_HANDLERS(ROW)
                                              OFFTRACE_SHORTCUT_HANDLERS(ROW)};
#undef ROW
#define ROW(...) &&stop,
  static const void* const kStops[] = {OFFTRACE_LOOP_HANDLERS(ROW) OFFTRACE_SHORTCUT_HANDLERS(ROW)};
#undef ROW
#define NEXT() goto* handlers[now.pc->handler]
#define SAVE() cursor = {now.frame, now.pc}
#define OR_ELSE(shortcut, handler) \
  if (!(shortcut)) [[unlikely]]    \
    goto handler;                  \
  NEXT()

  Shortcuts now(cursor, program_.constants.data(), victims_);
  const void* const* const handlers = single_step ? kStops : kHandlers;
  HotCodeHook* const hook = single_step ? nullptr : options_.hook;
  if (single_step) goto* kHandlers[static_cast<int>(choose_handler(*now.pc, /*may_fuse=*/false))];
  NEXT();

Unchosen:
  now.pc->handler = static_cast<std::uint8_t>(choose_handler(*now.pc, /*may_fuse=*/true));
  NEXT();

General:
  SAVE();
  now.branch(execute(*now.pc));
  NEXT();

#define ROW(name, shortcut) \
  name:                     \
  OR_ELSE(shortcut, General);
  OFFTRACE_SHORTCUT_HANDLERS(ROW)
#undef ROW

ReadRow:
  OR_ELSE(now.read_row<false>(), ReadElement);
ReadRowAndAssign:
  OR_ELSE(now.read_row<true>(), ReadElement);
ReadPropertyRow:
  OR_ELSE(now.read_property_row<false>(), ReadProperty);
ReadPropertyRowAndAssign:
  OR_ELSE(now.read_property_row<true>(), ReadProperty);

  // These need memory, which can run out, so they save the cursor.
Concat:
  if (!now[now.pc->a].is_int_or_string() || !now[now.pc->b].is_int_or_string()) goto General;
  SAVE();
  {
    const Value& head = now[now.pc->a];
    const Value tail = now.take(now.pc->b);
    if (now.pc->a.is(Operand::Kind::Temporary) && head.is(Type::String) &&
        head.as_counted()->count == 1) {
      Value text = now.take(now.pc->a);
      if (!tail.is(Type::String) || !try_append_short(*text.as_string(), *tail.as_string()))
        append_text(*this, text, tail);
      now.give(std::move(text));
    } else {
      now.give(join_text(*this, now.take(now.pc->a), tail, now.pc->variant == bytecode::kWillGrow));
    }
  }
  NEXT();

CastString:
  if (!now[now.pc->a].is_int_or_string()) goto General;
  SAVE();
  if (now[now.pc->a].is(Type::String)) {
    now.copy();
  } else {
    now.give(to_string(*this, now[now.pc->a]));
  }
  NEXT();

AssignElement:
  OR_ELSE(now.assign_element() || now.assign_character(), Grow);
AppendElement:
  OR_ELSE(now.append_element(), Grow);
Grow:
  if (Value* container = now.array_to_grow(); container != nullptr) {
    SAVE();
    Array* array = &own_array(*container);
    if (!now.pc->b.present()) {
      array->append(now.take(now.pc->c));
    } else if (Value& element = array->at(runtime::Key::of(now[now.pc->b]));
               !element.is_counted()) {
      now.take_into(element, now.pc->c);
      now.take(now.pc->b);
    } else {
      goto General;
    }
    now.go_on();
    NEXT();
  }
  goto General;

GlobalVariable:
  if (!stack_.begin()[now.pc->extra].is(Type::Reference)) goto General;
  now.give_copy(stack_.begin()[now.pc->extra]);
  NEXT();

ConcatToVariable:
  if (now.pc->result.present() || !now.slot(now.pc->a).is(Type::String) ||
      !now[now.pc->b].is_int_or_string()) {
    goto General;
  }
  SAVE();
  append_text(*this, now.slot(now.pc->a), now.take(now.pc->b));
  now.go_on();
  NEXT();

New:
  SAVE();
  now.give(instantiate(*now.slot(now.pc->a).as_address<const Class>()));
  NEXT();

NewArray:
  SAVE();
  now.give(now.pc->a.present() ? now[now.pc->a].as_array()->copy()
                               : Value::adopt(Array::make(now.pc->extra)));
  NEXT();

IncrementAndRepeat:
  if (!now.step_variable(1)) goto General;
Repeat:
  now.jump();
LoopHeader:
  if (--steps_left < 0) [[unlikely]] {
    SAVE();
    charge_steps(0);
  }
  now.go_on();
  if (hook == nullptr || --now.pc[-1].countdown > 0) [[likely]]
    NEXT();
hot:
  SAVE();
  if (Value outcome = hook->on_hot(*this, now.pc[-1]); outcome.is_defined()) return outcome;
  now.go_to(cursor);
  NEXT();

  // These run on through the arguments into the call.
PrepareMethodAndPass:
  if (!now.prepare_method()) goto General;
  goto PassRest;
PrepareFunctionAndPass:
  if (!now.prepare_function()) goto General;
PassRest:
  if (now.pc->opcode == Opcode::Call) goto Call;
Pass:
  if (!now.pass_argument()) goto General;
  goto PassRest;

Call : {
  Value* const frame = &now.slot(now.pc->a);
  const Callable& callee = callable_of(frame);
  const auto* function = static_cast<const Function*>(now.pc->cache.value);
  if (function != &callee || frame + function->slot_count > stack_.limit() || single_step)
      [[unlikely]] {
    if (is_builtin(callee)) {
      if (now.call_builtin(callee)) NEXT();
      SAVE();
      if (Value result = call_builtin(*now.pc); now.pc->result.present())
        now.slot(now.pc->result).initialize(std::move(result));
      now.go_on();
      NEXT();
    }
    // Only the general way poisons a frame for the checkers.
    if (is_plain_call(callee, *now.pc) && now.pc->extra >= callee.required && !options_.checkers) {
      now.pc->cache.value = &callee;
      if (function != &callee && !single_step) goto Call;
    }
    SAVE();
    const bool spreads = (now.pc->variant & bytecode::kSpreadsLast) != 0;
    enter(frame, spreads ? spread_arguments(frame, now.pc->extra) : now.pc->extra, now.pc);
    now.go_to(cursor);
    NEXT();
  }
  fill_frame(frame, *function, now.pc);
  now.go_to({frame, function->code.data()});
  if (steps_left <= 0) [[unlikely]]
    goto LoopHeader;
  --steps_left;
  now.go_on();
  if (hook != nullptr && --now.pc[-1].countdown <= 0) [[unlikely]]
    goto hot;
  while (now.pc->opcode == Opcode::CheckArgument && now.check_argument()) {
  }
  NEXT();
}

Enter:
  if (argument_count_of(now.frame) >= now.pc->extra) goto LoopHeader;
  SAVE();
  raise_too_few_arguments();

CheckResultAndReturn:
  if (!now.check_result()) goto General;
Return : {
  const Instruction* call = call_site_of(now.frame);
  if (call == nullptr || !now.is_plain(now.pc->a)) [[unlikely]] {
    SAVE();
    Value result = now.is_plain(now.pc->a) ? now.take(now.pc->a) : take(now.pc->a);
    empty_frame(now.frame, now.pc->extra);
    if (call == nullptr) {
      cursor = {};
      return result;
    }
    now.go_to({now.frame - call->a.index(), call});
    if ((call->variant & bytecode::kKeepsReference) == 0) result = result.deref();
    if (call->result.present()) now.slot(call->result).initialize(std::move(result));
  } else {
    const Type type = now[now.pc->a].type();
    const std::uint64_t bits = now.take(now.pc->a).leak();
    empty_frame(now.frame, now.pc->extra);
    now.go_to({now.frame - call->a.index(), call});
    if (call->result.present()) [[likely]] {
      now.slot(call->result).initialize(type, bits);
    } else {
      Value::adopt(type, bits).clear();
    }
  }
}
  now.go_on();
  NEXT();

Throw:
  SAVE();
  return check_throwable(read(now.pc->a));

LeaveFinally:
  if (now[now.pc->a].is(Type::Object)) {
    SAVE();
    return now.take(now.pc->a);
  }
  now.pc = now.take(now.pc->a).as_address<const Instruction>() + 1;
  NEXT();

stop:
  SAVE();
  return {};
#undef OR_ELSE
#undef SAVE
#undef NEXT
}

Value Machine::interpret() {
  while (true) {
    Value outcome;
    try {
      outcome = dispatch(/*single_step=*/false);
      if (cursor.frame == nullptr) return outcome;
    } catch (runtime::Thrown& thrown) {
      outcome = std::move(thrown.object);
    }
    unwind(std::move(outcome));
  }
}

void Machine::step() {
  dispatch(/*single_step=*/true);
}

}  // namespace offtrace::interp
