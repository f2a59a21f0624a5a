// The running frame and instruction, which the main loop keeps in registers, and their operands.
// The other classes in this folder build on it in turn, each with the shortcuts for one subject.
//
// A shortcut is the commonest case of an instruction, inline for the main loop. It must not warn,
// throw, allocate or run PHP code, since the cursor is not kept up to date for it. It moves on to
// the next instruction and gives true; or, if its case does not apply, it changes nothing and gives
// false, and execute() takes over.
//
// A taken branch costs as much as several instructions, so the usual case is marked throughout.
#pragma once

#include "engine/interp/handlers.h"

#define OFFTRACE_INLINE [[gnu::always_inline]] inline
#define OFFTRACE_INLINE_LAMBDA __attribute__((always_inline))

namespace offtrace::interp {

class Running {
 public:
  Running(Cursor at, const Value* constants) : frame(at.frame), pc(at.pc), constants_(constants) {}

  Value* frame;
  const Instruction* pc;

  OFFTRACE_INLINE Value& operator[](Operand operand) const {
    return at_offset(operand.is(Operand::Kind::Constant) ? constants_ : frame, operand);
  }
  OFFTRACE_INLINE Value& slot(Operand operand) const { return at_offset(frame, operand); }
  // Whether the operand can be taken without a warning or a look behind a reference.
  OFFTRACE_INLINE bool is_plain(Operand operand) const {
    const Value& value = (*this)[operand];
    return __builtin_expect(value.is_defined() && !value.is(Type::Reference), 1) != 0;
  }
  OFFTRACE_INLINE Value take(Operand operand) const {
    Value value;
    take_into(value, operand);
    return value;
  }
  // Takes the operand into a slot that holds nothing counted.
  OFFTRACE_INLINE void take_into(Value& target, Operand operand) const {
    Value& value = (*this)[operand];
    const Type type = value.type();
    const std::uint64_t bits = value.bits();
    if (is_counted(type)) [[unlikely]] {
      operand.is(Operand::Kind::Temporary) ? value.leak() : ++value.as_counted()->count;
    }
    target.initialize(type, bits);
  }

  OFFTRACE_INLINE void go_to(Cursor at) {
    frame = at.frame;
    pc = at.pc;
  }
  OFFTRACE_INLINE bool go_on() {
    ++pc;
    return true;
  }
  OFFTRACE_INLINE bool jump() {
    pc = pc->target();
    return true;
  }
  OFFTRACE_INLINE bool branch(bool jumps) { return jumps ? jump() : go_on(); }

  // With `kAssigns`, the next instruction assigns the result to a variable. The first form takes
  // over a count.
  template <bool kAssigns = false>
  OFFTRACE_INLINE bool give(Type type, std::uint64_t bits) {
    if (kAssigns && !slot(pc[1].a).is_counted()) [[likely]] {
      slot((++pc)->a).initialize(type, bits);
    } else {
      slot(pc->result).initialize(type, bits);
    }
    return go_on();
  }
  template <bool kAssigns = false>
  OFFTRACE_INLINE bool give(Value&& value) {
    const Type type = value.type();
    return give<kAssigns>(type, value.leak());
  }
  template <bool kAssigns = false>
  OFFTRACE_INLINE bool give_copy(const Value& value) {
    if (value.is_counted()) [[unlikely]]
      ++value.as_counted()->count;
    return give<kAssigns>(value.type(), value.bits());
  }

 protected:
  template <Form kForm>
  OFFTRACE_INLINE const Value& left() const {
    return kForm == Form::Any ? (*this)[pc->a] : slot(pc->a);
  }
  template <Form kForm>
  OFFTRACE_INLINE const Value& right() const {
    if (kForm == Form::Any) return (*this)[pc->b];
    return at_offset(kForm == Form::Slots ? frame : constants_, pc->b);
  }

  // Lets go of an operand that has been looked at.
  OFFTRACE_INLINE bool consume(Operand operand) const {
    if (operand.is(Operand::Kind::Temporary)) [[unlikely]]
      release_slots(&slot(operand), &slot(operand) + 1);
    return true;
  }

  OFFTRACE_INLINE Value& place(Operand operand) const {
    Value& value = slot(operand);
    return value.is(Type::Address) && !operand.is(Operand::Kind::Variable)
               ? *value.as_address<Value>()
               : value;
  }

 private:
  OFFTRACE_INLINE static Value& at_offset(const Value* base, Operand operand) {
    return *reinterpret_cast<Value*>(reinterpret_cast<std::uintptr_t>(base) +
                                     operand.byte_offset());
  }

  const Value* constants_;
};

}  // namespace offtrace::interp
