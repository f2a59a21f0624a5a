// A trace from its start to its end, and the general case of a step.
#include "engine/bytecode/flow.h"
#include "engine/jit/translator/translator.h"
#include "engine/runtime/faults.h"

namespace offtrace::jit {

using End = Recording::End;

Trace translate(Compilation& compilation, const interp::Machine& machine, const TraceStart& start,
                const Recording& recording, const Anchor* link) {
  if (recording.end == End::Loop && compilation.allow(Pass::Peel, Op::Loop)) {
    try {
      return Translator(compilation, machine, start).translate(recording, link, true);
    } catch (const Abort& abort) {
      compilation.note(Feature::TraceShape, abort.reason.size());
    }
  }
  return Translator(compilation, machine, start).translate(recording, link, false);
}

Translator::Translator(Compilation& compilation, const interp::Machine& machine,
                       const TraceStart& start)
    : compilation_(compilation),
      machine_(machine),
      parent_(start.parent),
      ir_(compilation, [this] { return stack_.snapshot(); }),
      stack_(compilation, ir_, start.frames, start.parent != nullptr ? start.parent->steps : 0) {
  if (start.parent == nullptr) return;
  // A side trace starts with what its parent had not stored, wherever the parent left it.
  const std::vector<Exit::Entry>& entries = start.parent->entries;
  const auto is_same_place = [&](Location left, Location right) {
    if (compilation.has(Fault::InheritedSpill) && left.is_spill() &&
        right.kind == Location::Kind::Float)
      return left.index == right.index;
    return left == right;
  };
  std::vector<Ref> values;
  for (const Exit::Entry& entry : entries) {
    std::size_t first = 0;
    while (!is_same_place(entries[first].location, entry.location)) ++first;
    if (entry.location.is_constant()) {
      values.push_back(ir_.constant(entry.type, entry.bits));
    } else if (first < values.size()) {
      values.push_back(values[first]);
    } else {
      values.push_back(ir_.emit({.op = Op::Inherited,
                                 .type = entry.type,
                                 .immediate = static_cast<std::int64_t>(first)}));
    }
    stack_.defer(entry.slot, values.back());
    compilation.note(Feature::SnapshotEntry, entry.location.kind);
  }
}

Trace Translator::translate(const Recording& recording, const Anchor* link, bool peel) {
  translate_steps(recording);
  if (peel) {
    stack_.open_loop();
    translate_steps(recording);
    stack_.close_loop();
  } else if (recording.end == End::Return) {
    return_to_native_code(recording.last, *link);
  } else if (link != nullptr) {
    stack_.flush_live_slots();
    stack_.charge_steps();
    if (parent_ != nullptr && is_worth_reviewing(compilation_, *parent_, *link)) count_run();
    ir_.emit({.op = Op::Link, .a = ir_.address(link), .immediate = stack_.top().base});
  } else {
    ir_.emit({.op = Op::Exit});
  }
  return std::move(ir_.trace);
}

void Translator::count_run() {
  const Ref counter = ir_.address(&parent_->runs_until_review);
  const Ref runs = ir_.load_field(Op::Load32, Type::Int, counter, 0, kShapes);
  ir_.trace.review =
      ir_.emit({.op = Op::Guard, .a = runs, .b = ir_.integer(0), .condition = Condition::NotEqual});
  ir_.store_field32(counter, 0, ir_.emit(Op::Subtract, Type::Int, runs, ir_.integer(1)));
}

void Translator::translate_steps(const Recording& recording) {
  for (const Step& step : recording.steps) {
    const bool is_inline = translate_inline(step);
    if (!is_inline) step.is_pure ? call_purely(step) : call_interpreter(step);
    stack_.resume_at(step.next);
    if (ir_.trace.loop != Ref::None) continue;
    compilation_.note(Feature::Translation, step.pc->opcode, step.pc->variant, step.a.held,
                      step.b.held, step.target.held, is_inline);
    compilation_.note(Feature::Translation, step.pc->opcode, is_inline);
  }
}

bool Translator::translate_inline(const Step& step) {
  const Instruction& instruction = *step.pc;
  if (step.choice) return choose(step);
  if (instruction.opcode == Opcode::Concat) return concatenate(step);
  if (instruction.opcode == Opcode::Power) return power(step);
  if (is_arithmetic(instruction.opcode)) return binary(step);
  if (is_comparison(instruction.opcode) || instruction.opcode == Opcode::Spaceship) {
    return comparison(step);
  }
  if (is_operator(instruction.opcode)) return conversion(step);
  if (is_prepare(instruction.opcode)) return prepare_call(step);
  switch (instruction.opcode) {
    case Opcode::Nop:
    case Opcode::Jump: return true;
    case Opcode::Enter:
    case Opcode::LoopHeader: stack_.count_step(); return true;
    case Opcode::JumpIfTrue:
    case Opcode::JumpIfFalse:
    case Opcode::JumpIfSet: return test_and_jump(step);
    case Opcode::EnterFinally:
      stack_.defer(slot_of(instruction.result), ir_.address(step.pc));
      return true;
    case Opcode::LeaveFinally:
      if (const Ref link = slot_value(instruction.a, step.a);
          !compilation_.has(Fault::FinallyReturnAddress)) {
        ir_.guard(Condition::Equal, link, ir_.address(step.next - 1));
      }
      return finish(step, {});

    case Opcode::Copy:
    case Opcode::Peek: return copy(step);
    case Opcode::Free: slot_value(instruction.a, step.a); return finish(step, {});
    case Opcode::Assign: return assign_variable(step);
    case Opcode::Update: return update_variable(step);
    case Opcode::Reference: return take_reference(step);
    case Opcode::Bind:
    case Opcode::Unset:
    case Opcode::LoadCaptured: return bind_variable(step);
    case Opcode::GlobalVariable:
    case Opcode::JumpIfStaticReady:
    case Opcode::StaticVariable: return lasting_reference(step);

    case Opcode::NewArray: return new_array(step);
    case Opcode::FillElement: return fill_element(step);
    case Opcode::ReadElement:
      return step.a.is(Type::String) ? read_character(step) : read_element(step);
    case Opcode::ElementPlace:
    case Opcode::AssignElement:
    case Opcode::UpdateElement:
      return step.a.is(Type::String) ? assign_character(step) : change_element(step);
    case Opcode::AddElement: return add_element(step);
    case Opcode::UnsetElement: return unset_element(step);
    case Opcode::StartIteration: return start_iteration(step);
    case Opcode::NextValue:
    case Opcode::CurrentKey: return iterate(step);

    case Opcode::ReadProperty:
    case Opcode::PropertyPlace:
    case Opcode::AssignProperty:
    case Opcode::UpdateProperty:
    case Opcode::ReadStatic:
    case Opcode::StaticPlace:
    case Opcode::AssignStatic:
    case Opcode::UpdateStatic: return access_property(step);
    case Opcode::ReleasePlace:
      if (is_counted(step.target.slot)) return false;
      ir_.check_uncounted({ir_.address(&machine_.scratch_place()), 0, kLoneCells});
      return true;
    case Opcode::FindClass: return find_class(step);
    case Opcode::ReadConstant:
    case Opcode::ClassConstant: return constant_lookup(step);
    case Opcode::InstanceOf: return instance_of(step);
    case Opcode::New: return new_object(step);
    case Opcode::Clone: return clone_object(step);
    case Opcode::MakeClosure: return make_closure(step);
    case Opcode::Capture: return capture(step);
    case Opcode::This:
      return step.target.is(Type::Object) &&
             finish(step, {stack_.load(stack_.top().base + bytecode::kContextSlot, Type::Object)});

    case Opcode::JumpIfByReference:
      guard_callee(slot_value(instruction.b, step.b), step.callee);
      return true;
    case Opcode::SendVariable:
    case Opcode::SendValue:
    case Opcode::SendResult: return send(step);
    case Opcode::Call: return call(step);
    case Opcode::JumpIfGiven: return jump_if_given(step);
    case Opcode::CheckArgument: return check_argument(step);
    case Opcode::CheckResult: return check_result(step);
    case Opcode::Return: return return_from_frame(step);
    default: return false;
  }
}

// It had no effect when it was recorded. The helper needs only the operands, and if there would be
// an effect this time, it leaves the whole instruction to the exit.
void Translator::call_purely(const Step& step) {
  const Instruction& instruction = *step.pc;
  const int base = stack_.top().base;
  std::vector<int> consumed;
  if (instruction.opcode == Opcode::Call) {
    for_each_use(instruction, [&](bytecode::Slot slot) { consumed.push_back(base + slot); });
  } else {
    for (const Operand operand : {instruction.a, instruction.b}) {
      if (operand.is(Operand::Kind::Temporary)) consumed.push_back(slot_of(operand));
    }
  }
  const auto may_own = [&](int slot) {
    return stack_.owns(slot) || stack_.at(slot).state == VirtualStack::State::Unknown;
  };
  if (std::ranges::any_of(consumed, may_own)) stack_.own_borrowed();
  for_each_use(instruction, [&](bytecode::Slot slot) { stack_.flush(base + slot); });
  const Helper helper =
      instruction.opcode == Opcode::Call ? Helper::call_purely : Helper::operate_purely;
  ir_.emit({.op = Op::Call,
            .type = Type::Int,
            .a = address_of(Cell::of_slot(base)),
            .b = ir_.address(step.pc),
            .immediate = static_cast<std::int64_t>(helper),
            .writes = info_of(helper).writes});
  for (const int slot : consumed) stack_.forget(slot);
  if (instruction.result.present()) stack_.forget(slot_of(instruction.result));
}

// The interpreter can look at the instruction's operands, at every frame's header and arguments
// (for a stack trace), and at the globals. It may run any PHP code.
void Translator::call_interpreter(const Step& step) {
  const Instruction& instruction = *step.pc;
  const int base = stack_.top().base;
  stack_.charge_steps();  // a callback goes on counting from here
  const auto for_each_global = [&](auto visit) {
    const InlinedFrame& outermost = stack_.frames().front();
    for (const auto& [name, slot] : outermost.function->global_slots) visit(outermost.base + slot);
  };
  for (const InlinedFrame& frame : stack_.frames()) {
    for (bytecode::Slot slot = 0; slot < frame.function->parameters_end(); ++slot) {
      stack_.flush(frame.base + slot);
    }
  }
  for_each_global([&](int slot) { stack_.flush(slot); });
  for_each_use(instruction, [&](bytecode::Slot slot) { stack_.flush(base + slot); });
  if (instruction.a.is(Operand::Kind::Variable)) stack_.flush(slot_of(instruction.a));
  stack_.own_borrowed();

  const Ref outcome = call_helper(Helper::execute, Type::Int, address_of(Cell::of_slot(base)),
                                  ir_.address(step.pc));

  for_each_global([&](int slot) { stack_.forget(slot); });
  for_each_use(instruction, [&](bytecode::Slot slot) {
    if (slot >= stack_.top().function->variables_end()) stack_.forget(base + slot);
  });
  bytecode::for_each_operand(instruction, [&](Operand operand, bytecode::Role role) {
    const bool may_change = role != bytecode::Role::Read || operand.is(Operand::Kind::Temporary);
    if (may_change && operand.index() != bytecode::kContextSlot) stack_.forget(slot_of(operand));
  });
  for_each_definition(instruction, [&](bytecode::Slot slot) { stack_.forget(base + slot); });
  // The check of a variadic parameter also converts the arguments that the header keeps.
  if (instruction.opcode == Opcode::CheckArgument)
    stack_.forget(base + bytecode::kArgumentCountSlot);
  if (is_jump(instruction.opcode)) {
    branch(step, ir_.compare(Condition::Equal, outcome, ir_.integer(kExecuteJumped)));
  }
}

// The instruction is done but for its jump. The exit goes the way that the recording did not.
void Translator::branch(const Step& step, Ref jumps) {
  if (step.pc->jump == 1) return;
  stack_.resume_at(step.jumped() ? step.pc + 1 : step.pc->target());
  const Ref guard = ir_.emit({.op = Op::Branch,
                              .a = jumps,
                              .b = ir_.boolean(false),
                              .condition = Condition::NotEqual,
                              .expected = step.jumped()});
  if (guard != Ref::None && step.is_short_branch)
    ir_.trace.snapshots[ir_[guard].snapshot].short_branch = step.pc;
}

Ref Translator::call_helper(Helper helper, Type type, Ref a, Ref b, Ref c) {
  const HelperInfo& info = info_of(helper);
  const bool is_query = info.writes == kNoMemory;
  if (!is_query) stack_.expect_failure(true);
  const Ref result = ir_.emit({.op = is_query ? Op::Query : Op::Call,
                               .type = type,
                               .a = a,
                               .b = b,
                               .c = c,
                               .immediate = static_cast<std::int64_t>(helper),
                               .reads = info.reads,
                               .writes = info.writes});
  if (!is_query) stack_.expect_failure(false);
  return result;
}

}  // namespace offtrace::jit
