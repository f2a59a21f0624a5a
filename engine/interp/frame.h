// Frames on the value stack, and the cursor that says which one is running where.
#pragma once

#include "engine/bytecode/program.h"

namespace offtrace::interp {

using bytecode::Fetch;
using bytecode::Function;
using bytecode::Instruction;
using bytecode::Opcode;
using bytecode::Operand;
using bytecode::Slot;
using runtime::Array;
using runtime::Callable;
using runtime::Class;
using runtime::Object;
using runtime::Property;
using runtime::Type;
using runtime::Value;

// A frame is a pointer to its first slot; bytecode::HeaderSlot lists what it starts with. All of a
// frame's state is in its slots, so the JIT can rebuild one by writing values.
struct Cursor {
  Value* frame = nullptr;
  const Instruction* pc = nullptr;  // meaningless in the frame of a builtin
};

// `callee` is what the first slot of a frame holds.
inline const Callable& callable_in(const Value& callee) {
  if (callee.is(Type::Object)) [[unlikely]]
    return *callee.as_object()->slots()[runtime::kClosureFunction].as_address<const Callable>();
  return *callee.as_address<const Callable>();
}

inline const Callable& callable_of(const Value* frame) {
  return callable_in(frame[bytecode::kCalleeSlot]);
}

// The frame must not be a builtin's.
inline const Function& function_of(const Value* frame) {
  return static_cast<const Function&>(callable_of(frame));
}

inline bool is_php_code(const Cursor& cursor) {
  return cursor.frame != nullptr && callable_of(cursor.frame).builtin == nullptr;
}

// Null if native code made the call.
inline const Instruction* call_site_of(const Value* frame) {
  return frame[bytecode::kCallSiteSlot].as_address<const Instruction>();
}

inline void mark_call(Value* frame, const Instruction* site, std::uint32_t arguments) {
  frame[bytecode::kCallSiteSlot].initialize(Value::address(site));
  frame[bytecode::kArgumentCountSlot].initialize(Value::integer(arguments));
}

// Whether it is the frame of a builtin that PHP would have compiled inline.
inline bool leaves_no_trace(const Value* frame) {
  const Instruction* site = call_site_of(frame);
  return site != nullptr && (site->variant & bytecode::kLeavesNoTrace) != 0;
}

inline std::uint32_t argument_count_of(const Value* frame) {
  const Value& count = frame[bytecode::kArgumentCountSlot];
  if (count.is(Type::Int)) [[likely]]
    return count.as_int();
  return callable_of(frame).fixed_parameters() + count.as_array()->size();
}

// What `static` means in the frame, or null.
inline const Class* called_class_of(const Value* frame) {
  const Value& context = frame[bytecode::kContextSlot];
  if (context.is(Type::Object)) return context.as_object()->cls;
  return context.is(Type::Address) ? context.as_address<const Class>() : nullptr;
}

// One past the frame's last slot.
inline Value* end_of(Value* frame) {
  if (callable_of(frame).builtin == nullptr) return frame + function_of(frame).slot_count;
  return frame + bytecode::kHeaderSlots + argument_count_of(frame);
}

[[gnu::always_inline]] inline void release_slots(Value* first, Value* end) {
  for (Value* slot = first; slot < end; ++slot) {
    if (slot->is_counted()) [[unlikely]]
      slot->clear();
  }
}

// The memory that frames live in. Slots past the running frame never hold anything counted.
class Stack {
 public:
  Stack(const bytecode::Program& program, std::uint32_t max_depth);
  ~Stack();
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;

  Value* begin() const { return slots_; }
  const Value* limit() const { return slots_ + size_; }
  // Throws runtime::Stop if slots up to `end` would be past the limit.
  void require(const Value* end) const {
    if (end > limit()) overflow();
  }

 private:
  [[noreturn]] static void overflow();

  Value* slots_;
  std::size_t size_;
};

}  // namespace offtrace::interp
