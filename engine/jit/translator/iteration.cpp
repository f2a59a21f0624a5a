// `foreach`.
#include "engine/jit/translator/translator.h"
#include "engine/runtime/faults.h"

namespace offtrace::jit {

using bytecode::kIteratorPosition;
using bytecode::kIteratorState;
using runtime::Array;

bool Translator::start_iteration(const Step& step) {
  if (step.pc->extra != 0 || !step.a.is(Type::Array)) return false;
  finish(step, take(step.pc->a, value(step.pc->a, step.a)));
  stack_.defer(slot_of(step.pc->result) + kIteratorPosition, ir_.integer(0));
  stack_.defer(slot_of(step.pc->result) + kIteratorState, ir_.integer(0));
  return true;
}

// By value over an array. In a packed one, the position is also the key.
bool Translator::iterate(const Step& step) {
  if (step.a.slot != Type::Array) return false;
  const Ref array = value(step.pc->a, step.a);
  const int position_slot = slot_of(step.pc->a) + kIteratorPosition;
  const Ref position = stack_.load(position_slot, Type::Int);
  if (!step.a.is_packed) return iterate_table(step, array, position);
  const Ref one = ir_.integer(1);
  if (!compilation_.has(Fault::UnpackedForeach)) guard_packed(array);
  if (step.pc->opcode == Opcode::CurrentKey) {
    return finish(step, {ir_.emit(Op::Subtract, Type::Int, position, one)});
  }
  const Ref size = array_field(array, Array::kPackedSizeOffset);
  if (!step.has_target) {
    ir_.guard(Condition::LessOrEqual, size, position);
    return true;
  }
  ir_.guard(Condition::Below, position, size);
  const Ref element = cell_value(packed_element(array, position), step.target);
  stack_.defer(position_slot, ir_.emit(Op::Add, Type::Int, position, one));
  return finish(step, {element});
}

bool Translator::iterate_table(const Step& step, Ref array, Ref position) {
  guard_packed(array, false);
  if (step.pc->opcode == Opcode::CurrentKey) {
    const Cell bucket =
        bucket_at(array, ir_.emit(Op::Subtract, Type::Int, position, ir_.integer(1)));
    const bool has_name = step.result.is(Type::String);
    const Ref name = bucket_field(bucket, Type::String, Array::kBucketNameOffset);
    ir_.guard(has_name ? Condition::NotEqual : Condition::Equal, name, ir_.address(nullptr));
    return finish(step,
                  {has_name ? name : bucket_field(bucket, Type::Int, Array::kBucketIndexOffset)});
  }
  // If there is a gap after all, the guard on the element's type fails.
  const Ref next =
      step.position ? position : call_helper(Helper::skip_gaps, Type::Int, array, position);
  const Ref end = array_field(array, Array::kUsedOffset);
  if (!step.has_target) {
    ir_.guard(Condition::LessOrEqual, end, next);
    return true;
  }
  ir_.guard(Condition::Below, next, end);
  const Ref element = cell_value(bucket_at(array, next), step.target);
  stack_.defer(slot_of(step.pc->a) + kIteratorPosition,
               ir_.emit(Op::Add, Type::Int, next, ir_.integer(1)));
  return finish(step, {element});
}

}  // namespace offtrace::jit
