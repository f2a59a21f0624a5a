#include "engine/jit/recorder.h"

#include <algorithm>

#include "engine/runtime/faults.h"

namespace offtrace::jit {
namespace {

using bytecode::Instruction;
using bytecode::Opcode;
using bytecode::Operand;
using runtime::Value;
using End = Recording::End;

constexpr std::size_t kMaxSteps = 500;
// After this many tries, a loop that keeps ending at once is traced out through its end.
constexpr int kAttemptsInsideLoop = 3;
// How many frames of one function a trace may have before it links to that function's own trace.
constexpr int kMaxRecursion = 2;

class Recorder {
 public:
  Recorder(interp::Machine& machine, Compilation& compilation, std::vector<InlinedFrame> frames,
           const Anchor* root)
      : machine_(machine), compilation_(compilation), frames_(std::move(frames)), root_(root) {}

  Recording run() {
    recording_.steps.reserve(64);
    while (!ends_before(*machine_.cursor.pc) && take_step() &&
           !ends_after(recording_.steps.back())) {
    }
    return std::move(recording_);
  }

 private:
  bool end(End how, const Instruction* link = nullptr) {
    recording_.end = how;
    recording_.link = link;
    return true;
  }

  bool end_at_return(const Instruction& instruction) {
    if (!compilation_.allow(Pass::Returns, Op::Link)) return end(End::Exit);
    recording_.last.pc = &instruction;
    observe_operands(recording_.last);
    return end(End::Return);
  }

  bool ends_before(const Instruction& instruction) {
    if (recording_.steps.size() == kMaxSteps) return end(End::Exit);
    switch (instruction.opcode) {
      case Opcode::Throw:
      case Opcode::Exit:
      case Opcode::DiscardFinally: return end(End::Exit);
      case Opcode::LeaveFinally:
        return machine_.slot(instruction.a).is(Type::Object) && end(End::Exit);
      case Opcode::Call: {
        const runtime::Callable& callee = interp::callable_in(machine_.slot(instruction.a));
        const bool spreads = (instruction.variant & bytecode::kSpreadsLast) != 0;
        return !interp::is_builtin(callee) && (callee.builtin != nullptr || spreads) &&
               end(End::Exit);
      }
      case Opcode::Return: {
        const Value& result = machine_.slot(instruction.a);
        const bool by_reference =
            result.is(Type::Reference) && !instruction.a.is(Operand::Kind::Variable);
        if (!result.is_defined() || by_reference) return end(End::Exit);
        if (frames_.size() > 1) return false;
        if (machine_.cursor.frame == machine_.stack().begin()) return end(End::Exit);
        if (interp::call_site_of(machine_.cursor.frame) == nullptr)
          return end_at_return(instruction);
        // A second return past the first frame may be a recursion unwinding, which is a loop too.
        return frames_.front().base < 0 && end(End::Link, &instruction);
      }
      default: return false;
    }
  }

  bool ends_after(const Step& step) {
    const Instruction* pc = step.pc;
    if (pc->opcode == Opcode::LoopHeader) {
      const bool is_back = root_ != nullptr && pc == root_->marker && frames_.size() == 1 &&
                           frames_.front().base == 0;
      return end(is_back ? End::Loop : End::Link, pc);
    }
    if (pc->opcode == Opcode::Enter) {
      const auto is_callee = [&](const InlinedFrame& frame) {
        return frame.function == step.next_function;
      };
      return (frames_.size() > static_cast<std::size_t>(compilation_.settings.inline_depth) + 1 ||
              std::count_if(frames_.begin(), frames_.end(), is_callee) > kMaxRecursion) &&
             end(End::Link, pc);
    }
    if (root_ == nullptr || root_->marker->opcode != Opcode::LoopHeader ||
        root_->marker->jump == 0 || root_->attempts >= kAttemptsInsideLoop || frames_.size() > 1) {
      return false;
    }
    const bool is_inside = frames_.front().base == 0 && step.next >= root_->marker &&
                           step.next < root_->marker->target();
    return !is_inside && end(End::LeftLoop);
  }

  // A side trace's first instruction may be one whose speculation has just failed.
  bool may_speculate() const { return root_ != nullptr || !recording_.steps.empty(); }

  void look_for_choice(Step& step) {
    std::unique_ptr<Choice> choice = find_choice(compilation_, machine_);
    if (choice == nullptr) return;
    if (!is_hot_branch(compilation_, *step.pc)) {
      step.is_short_branch = true;
    } else if (compilation_.allow(Pass::Select, Op::Select)) {
      step.choice = std::move(choice);
    }
  }

  // False if the instruction threw. The trace then ends before it.
  bool take_step() {
    const Instruction& instruction = *machine_.cursor.pc;
    Value* const frame = machine_.cursor.frame;
    Step step{.pc = &instruction};
    observe_operands(step);
    // Only the translator knows whether it needs this, and by then the operands are gone.
    step.is_pure = machine_.is_pure_at_cursor();
    if (may_speculate()) look_for_choice(step);
    try {
      do {
        machine_.step();
      } while (step.choice && machine_.cursor.pc != step.choice->join);
    } catch (runtime::Thrown& thrown) {
      recording_.thrown = std::move(thrown.object);
      return false;
    }
    step.next = machine_.cursor.pc;
    step.next_function = &interp::function_of(machine_.cursor.frame);
    const InlinedFrame now{frames_.back().base + static_cast<int>(machine_.cursor.frame - frame),
                           step.next_function};
    if (machine_.cursor.frame > frame) {
      frames_.push_back(now);
    } else if (machine_.cursor.frame < frame) {
      frames_.pop_back();
      if (frames_.empty()) frames_.push_back(now);
    } else if (instruction.result.present() &&
               !(instruction.opcode == Opcode::NextValue && step.jumped())) {
      const Value& result = machine_.slot(instruction.result);
      step.result = see(result);
      if (is_prepare(instruction.opcode) || instruction.opcode == Opcode::MakeClosure)
        step.callee = &interp::callable_in(result);
    }
    recording_.steps.push_back(std::move(step));
    return true;
  }

  void observe_operands(Step& step) const {
    const Instruction& instruction = *step.pc;
    const Value* subject = nullptr;
    if (instruction.a.present()) {
      const Value& slot = machine_.slot(instruction.a);
      const Value& held = follows_address(instruction) ? machine_.place(instruction.a) : slot;
      step.a = see(slot, held);
      subject = &held.deref();
    }
    if (instruction.b.present()) step.b = see(machine_.slot(instruction.b));
    if (instruction.c.present()) step.c = see(machine_.slot(instruction.c));
    if (const Value* target = find_target(step, subject)) {
      step.has_target = true;
      step.target = see(*target);
    }
  }

  const Value* find_element(Step& step, const runtime::Array& array) const {
    const runtime::Key key = runtime::Key::of(machine_.slot(step.pc->b).deref());
    const Value* element = array.find(key);
    if (element == nullptr || array.is_packed()) return element;
    step.is_in_run = step.b.is(Type::Int) && array.is_in_run(key.index);
    const runtime::Array::Position position = array.position_of(*element);
    if (key.name != nullptr && step.pc->b.is(Operand::Kind::Constant) &&
        array.key_at(position).name == key.name && may_speculate())
      step.position = position;
    return element;
  }

  const Value* find_target(Step& step, const Value* subject) const {
    const Instruction& instruction = *step.pc;
    const Value* const frame = machine_.cursor.frame;
    switch (instruction.opcode) {
      case Opcode::AddElement:
      case Opcode::ReadElement:
      case Opcode::ElementPlace:
      case Opcode::AssignElement:
      case Opcode::UpdateElement:
        if (!step.a.is(Type::Array) || !(step.b.is(Type::Int) || step.b.is(Type::String))) break;
        return find_element(step, *subject->as_array());
      case Opcode::ReadProperty:
      case Opcode::PropertyPlace:
      case Opcode::AssignProperty:
      case Opcode::UpdateProperty: {
        if (!step.a.is(Type::Object) || !instruction.b.is(Operand::Kind::Constant) ||
            !step.b.is(Type::String)) {
          break;
        }
        const interp::PropertyLookup lookup = interp::look_up_property(
            *step.a.cls, machine_.slot(instruction.b).text(),
            compilation_.has(Fault::ShadowedProperty) ? step.a.cls : machine_.scope());
        if (lookup.property == nullptr || lookup.is_denied || lookup.property->is_static) break;
        step.property = lookup.property;
        return &subject->as_object()->slots()[step.property->slot];
      }
      case Opcode::ReadStatic:
      case Opcode::StaticPlace:
      case Opcode::AssignStatic:
      case Opcode::UpdateStatic:
        if (instruction.cache.key != subject->as_address<const void>()) break;
        step.property = static_cast<const runtime::Property*>(instruction.cache.value);
        return &step.property->initial.value;
      case Opcode::NextValue:
      case Opcode::CurrentKey: {
        const Value& position = (&machine_.slot(instruction.a))[bytecode::kIteratorPosition];
        if (step.a.slot != Type::Array) break;
        const runtime::Array& array = *subject->as_array();
        const runtime::Array::Position next = array.skip_gaps(position.as_int());
        if (next == position.as_int() && may_speculate()) step.position = next;
        return next < array.end_position() ? &array.value_at(next) : nullptr;
      }
      case Opcode::ReleasePlace: return &machine_.scratch_place();
      case Opcode::PrepareCallable:
        if (!step.a.is(Type::Object) || !step.a.cls->is_closure) break;
        return &subject->as_object()->slots()[runtime::kClosureContext];
      case Opcode::LoadCaptured:
        return &frame[bytecode::kCalleeSlot].as_object()->slots()[instruction.extra];
      case Opcode::GlobalVariable: return &machine_.stack().begin()[instruction.extra];
      case Opcode::JumpIfStaticReady:
      case Opcode::StaticVariable: {
        const bytecode::Function& function = interp::function_of(frame);
        return function.is_closure ? nullptr : &function.static_values[instruction.extra];
      }
      case Opcode::This:
      case Opcode::MakeClosure:
      case Opcode::CheckResult:
      case Opcode::FindClass:
      case Opcode::PrepareStatic: return &frame[bytecode::kContextSlot];
      case Opcode::JumpIfGiven: return &frame[bytecode::kArgumentCountSlot];
      case Opcode::JumpIfByReference:
      case Opcode::SendVariable:
      case Opcode::SendValue:
      case Opcode::SendResult:
        step.callee = &interp::callable_in(machine_.slot(instruction.b));
        break;
      case Opcode::Call:
        step.callee = &interp::callable_in(*subject);
        for (std::size_t index = 0; index < step.arguments.size() && index < instruction.extra;
             ++index) {
          step.arguments[index] = see(subject[bytecode::kHeaderSlots + index]);
        }
        if (!step.arguments[0].is_packed || step.arguments[0].size == 0) break;
        return &subject[bytecode::kHeaderSlots].deref().as_array()->packed_values().back();
      default: break;
    }
    return nullptr;
  }

  interp::Machine& machine_;
  Compilation& compilation_;
  std::vector<InlinedFrame> frames_;
  const Anchor* root_;
  Recording recording_;
};

}  // namespace

bool follows_address(const Instruction& instruction) {
  return info_of(instruction.opcode).a != bytecode::Role::Read &&
         instruction.opcode != Opcode::Call && instruction.a.is(Operand::Kind::Kept);
}

Recording record(interp::Machine& machine, Compilation& compilation,
                 std::vector<InlinedFrame> frames, const Anchor* root) {
  return Recorder(machine, compilation, std::move(frames), root).run();
}

}  // namespace offtrace::jit
