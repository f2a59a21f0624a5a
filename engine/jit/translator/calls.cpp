// Calls of compiled functions, which a trace always follows into the callee.
//
// An inlined frame exists only in the virtual stack until something needs it in memory. Its header
// is a few constants, so a snapshot rebuilds it like any other slots.
#include <algorithm>

#include "engine/bytecode/flow.h"
#include "engine/jit/translator/translator.h"
#include "engine/runtime/faults.h"

namespace offtrace::jit {

using bytecode::kCalleeSlot;
using bytecode::kContextSlot;
using bytecode::kHeaderSlots;

// `callee` is the first slot of a prepared frame.
void Translator::guard_callee(Ref callee, const runtime::Callable* expected) {
  if (ir_.type_of(callee) == Type::Object) {
    if (compilation_.has(Fault::ClosureCallee) && ir_[callee].op == Op::Inherited &&
        !expected->parameters.empty())
      return;
    const Cell function = object_slot(callee, runtime::kClosureFunction);
    callee = ir_.load_field(Op::Load, Type::Address, function.base, function.offset, kNoMemory);
  }
  ir_.guard(Condition::Equal, callee, ir_.address(expected));
}

bool Translator::prepare_call(const Step& step) {
  const Instruction& instruction = *step.pc;
  const Opcode opcode = instruction.opcode;
  if (instruction.b.is_slot()) return false;
  if (opcode == Opcode::PrepareStatic) return prepare_static_call(step);
  const int frame = slot_of(instruction.result);
  if (opcode == Opcode::PrepareFunction) {
    stack_.defer(frame + kCalleeSlot, ir_.address(step.callee));
    stack_.defer(frame + kContextSlot, ir_.null());
    return true;
  }
  const bool is_closure = step.result.is(Type::Object);
  if (!step.a.is(Type::Object) || (is_closure && opcode != Opcode::PrepareCallable)) return false;

  const Ref object = value(instruction.a, step.a);
  guard_class(object, step.a.cls);
  if (is_closure) {
    const Ref context = ir_.load(object_slot(object, runtime::kClosureContext), step.target.slot);
    give(frame + kCalleeSlot, take(instruction.a, object));
    stack_.defer(frame + kContextSlot, context);
    return true;
  }
  Held context = take(instruction.a, object);
  if (step.callee == &interp::empty_constructor()) drop(std::exchange(context, {ir_.null()}));
  if (step.callee->is_static) drop(std::exchange(context, {ir_.address(step.a.cls)}));
  stack_.defer(frame + kCalleeSlot, ir_.address(step.callee));
  give(frame + kContextSlot, context);
  return true;
}

bool Translator::prepare_static_call(const Step& step) {
  const bool forwards = step.pc->extra != 0;
  if (step.callee->builtin == interp::MagicCall::marker ||
      (forwards && step.target.is(Type::Null))) {
    return false;
  }
  Ref context = known_class(step.pc->a, step.a);
  if (!step.callee->is_static) {  // parent::method(), on $this
    context = stack_.load(stack_.top().base + kContextSlot, Type::Object);
    guard_class(context, step.target.cls);
  } else if (forwards) {
    context = called_class(step.target);
  }
  finish(step, {ir_.address(step.callee)});
  stack_.defer(slot_of(step.pc->result) + kContextSlot, context);
  return true;
}

bool Translator::send(const Step& step) {
  const Instruction& instruction = *step.pc;
  const bool by_reference = step.callee->takes_reference(instruction.extra);
  if (by_reference ? step.a.slot != Type::Reference : !step.a.is_defined()) return false;
  guard_callee(slot_value(instruction.b, step.b), step.callee);
  const Ref sent = by_reference ? slot_value(instruction.a, step.a) : value(instruction.a, step.a);
  return finish(step, take(instruction.a, sent));
}

bool Translator::call(const Step& step) {
  guard_callee(slot_value(step.pc->a, step.a), step.callee);
  if (step.callee == &interp::empty_constructor() && step.pc->extra == 0)
    return finish(step, {ir_.null()});
  if (interp::is_builtin(*step.callee)) return intrinsic(step) || lend_arguments(step);

  const bytecode::Function& function = *step.next_function;
  const int base = slot_of(step.pc->a);
  if (const int end = base + static_cast<int>(function.slot_count); end > checked_stack_end_) {
    ir_.emit({.op = Op::CheckStack, .immediate = checked_stack_end_ = end});
  }
  interp::is_plain_call(function, *step.pc) ? fill_frame(step) : enter_with_surplus(step);
  stack_.push_frame({base, &function, step.next});
  return true;
}

void Translator::fill_frame(const Step& step) {
  const int base = slot_of(step.pc->a);
  stack_.defer(base + bytecode::kCallSiteSlot, ir_.address(step.pc));
  stack_.defer(base + bytecode::kArgumentCountSlot, ir_.integer(step.pc->extra));
  for (bytecode::Slot slot = kHeaderSlots + step.pc->extra;
       slot < step.next_function->variables_end(); ++slot) {
    stack_.defer(base + slot, ir_.constant(Type::Undefined, 0));
  }
}

// Arguments that have no parameter of their own become an array, so this frame is made in memory.
void Translator::enter_with_surplus(const Step& step) {
  const int base = slot_of(step.pc->a);
  for_each_use(*step.pc, [&](bytecode::Slot slot) { stack_.flush(stack_.top().base + slot); });
  call_helper(Helper::enter, Type::Int, address_of(Cell::of_slot(base)), ir_.address(step.pc));
  const bytecode::Slot end =
      std::max(step.next_function->slot_count, kHeaderSlots + step.pc->extra);
  for (bytecode::Slot slot = bytecode::kCallSiteSlot; slot < end; ++slot)
    stack_.forget(base + slot);
}

bool Translator::jump_if_given(const Step& step) {
  if (!step.target.is(Type::Int)) return false;
  const Ref count = stack_.load(stack_.top().base + bytecode::kArgumentCountSlot, Type::Int);
  branch(step, ir_.compare(Condition::Less, ir_.integer(step.pc->extra), count));
  return true;
}

bool Translator::check_argument(const Step& step) {
  const runtime::Parameter& parameter = stack_.top().function->parameters[step.pc->extra];
  const bool converts = !parameter.type.admits(step.a.type) && step.a.is(Type::Int);
  if (parameter.variadic || !can_fit(parameter.type, step.a) ||
      (converts && parameter.by_reference)) {
    return false;
  }
  const Ref fitted = fit(parameter.type, value(step.pc->a, step.a), step.a);
  if (converts) stack_.defer(slot_of(step.pc->a), fitted);
  return true;
}

bool Translator::check_result(const Step& step) {
  const bytecode::Function& function = *stack_.top().function;
  if (!step.a.is_defined() || function.returns_reference ||
      !can_fit(function.return_type, step.a)) {
    return false;
  }
  if (step.a.is(Type::Object) && (function.return_type.bits & runtime::TypeHint::kStatic) != 0) {
    if (!step.target.is(Type::Object) && !step.target.is(Type::Address)) return false;
    const Ref seen = step.target.is(Type::Object) ? ir_.address(step.target.cls)
                                                  : ir_.constant(Type::Address, step.target.bits);
    ir_.guard(Condition::Equal, called_class(step.target), seen);
  }
  const Ref fitted = fit(function.return_type, value(step.pc->a, step.a), step.a);
  return finish(step, take(step.pc->a, fitted));
}

// Empties the running frame, and gives its result. `call_site` is null for a call from native code.
Translator::Held Translator::leave_frame(const Step& step, const Instruction* call_site) {
  const int base = stack_.top().base;
  const Ref returned = value(step.pc->a, step.a);
  if (stack_.frames().size() == 1) {
    ir_.guard(Condition::Equal, stack_.load(base + bytecode::kCallSiteSlot, Type::Address),
              ir_.address(call_site));
  }

  // In the interpreter's order: the variables, then the header.
  std::vector<int> slots;
  for (bytecode::Slot slot = kHeaderSlots; slot < step.pc->extra; ++slot)
    slots.push_back(base + slot);
  for (bytecode::Slot slot = 0; slot < kHeaderSlots; ++slot) slots.push_back(base + slot);
  const auto is_unknown = [&](int slot) {
    return stack_.at(slot).state == VirtualStack::State::Unknown;
  };
  Held result = take(step.pc->a, returned);
  if (std::any_of(slots.begin(), slots.end(),
                  [&](int slot) { return is_unknown(slot) || stack_.owns(slot); })) {
    result = own(result);
    stack_.own_borrowed();
  }
  for (const int slot : slots) {
    if (is_unknown(slot)) {
      ir_.emit({.op = Op::ReleaseCell, .immediate = Cell::of_slot(slot).offset, .writes = kCounts});
    }
    const Held held{stack_.at(slot).value, stack_.owns(slot)};
    stack_.vacate(slot);
    drop(held);
  }
  return result;
}

// The result takes the place of the callee, where Jit::run_trace() finds it.
void Translator::return_to_native_code(const Step& step, const Anchor& link) {
  stack_.charge_steps();
  const int base = stack_.top().base;
  stack_.store(base + kCalleeSlot, own(leave_frame(step, nullptr)).value);
  ir_.emit({.op = Op::Link, .a = ir_.address(&link), .immediate = base});
}

bool Translator::return_from_frame(const Step& step) {
  const Instruction& call_site = *(step.next - 1);
  const int base = stack_.top().base;
  const Held result = leave_frame(step, &call_site);
  stack_.pop_frame({base - static_cast<int>(call_site.a.index()), step.next_function, step.next});
  if (call_site.result.present()) {
    give(slot_of(call_site.result), result);
  } else {
    drop(result);
  }
  return true;
}

}  // namespace offtrace::jit
