// The commonest cases of instructions, inline for the main loop.
//
// A shortcut must not warn, throw, allocate or run PHP code, since the cursor is not kept up to
// date for it. If its case does not apply it changes nothing and says so, and execute() takes over.
#pragma once

#include "engine/interp/frame.h"
#include "engine/runtime/heap.h"

namespace offtrace::interp {

#define OFFTRACE_INLINE [[gnu::always_inline]] inline

// The running frame and instruction, which the main loop keeps in registers.
class Shortcuts {
 public:
  Shortcuts(Cursor at, const Value* constants)
      : frame(at.frame), pc(at.pc), constants_(constants) {}

  Value* frame;
  const Instruction* pc;

  OFFTRACE_INLINE Value& operator[](Operand operand) const {
    return at_offset(operand.is(Operand::Kind::Constant) ? constants_ : frame, operand);
  }
  OFFTRACE_INLINE Value& slot(Operand operand) const { return at_offset(frame, operand); }
  // Whether the operand can be taken without a warning or a look behind a reference.
  OFFTRACE_INLINE bool is_plain(Operand operand) const {
    return (*this)[operand].is_defined() && !(*this)[operand].is(Type::Reference);
  }
  OFFTRACE_INLINE Value take(Operand operand) const {
    if (operand.is(Operand::Kind::Temporary)) return std::move(slot(operand));
    return (*this)[operand];
  }
  OFFTRACE_INLINE bool give(Value value) const {
    slot(pc->result).initialize(std::move(value));
    return true;
  }

  // Operators.

  OFFTRACE_INLINE bool arithmetic(runtime::Operation operation) const {
    Value result = operate_on_numbers(operation, (*this)[pc->a], (*this)[pc->b]);
    return result.is_defined() && give(std::move(result));
  }

  OFFTRACE_INLINE bool compare(Opcode opcode, bool& result) const {
    const Value& left = (*this)[pc->a];
    const Value& right = (*this)[pc->b];
    if (left.is(Type::Int) && right.is(Type::Int)) [[likely]] {
      result = holds(opcode, left.as_int(), right.as_int());
      return true;
    }
    if (opcode != Opcode::Identical && opcode != Opcode::NotIdentical) {
      if (!left.is_number() || !right.is_number()) return false;
      result = holds(opcode, left.as_double(), right.as_double());
      return true;
    }
    if (!is_plain(pc->a) || !is_plain(pc->b)) return false;
    if (left.type() != right.type()) {
      result = false;
    } else if (left.is(Type::String)) {
      result = left.bits() == right.bits() || left.text() == right.text();
    } else if (left.is(Type::Float) || left.is(Type::Array)) {
      return false;
    } else {
      result = left.bits() == right.bits() || left.is(Type::Null);
    }
    result = result == (opcode == Opcode::Identical);
    consume(pc->a);
    consume(pc->b);
    return true;
  }

  OFFTRACE_INLINE bool test(bool& truth) const {
    const Value& value = (*this)[pc->a];
    truth = value.as_bool();
    return value.is(Type::Bool) || value.is(Type::Int);
  }

  // Variables.

  OFFTRACE_INLINE bool copy() const { return is_plain(pc->a) && give(take(pc->a)); }

  OFFTRACE_INLINE bool free() const {
    if (!slot(pc->a).is_defined() || !pc->a.is(Operand::Kind::Temporary)) return false;
    slot(pc->a).clear();
    return true;
  }

  OFFTRACE_INLINE bool assign_variable() const { return assign<false>(&slot(pc->a), pc->b); }
  OFFTRACE_INLINE bool update_variable() const {
    return update<false>(&slot(pc->a).deref(), pc->b);
  }

  OFFTRACE_INLINE bool read_constant() const {
    return pc->cache.value != nullptr && give(*static_cast<const Value*>(pc->cache.value));
  }

  OFFTRACE_INLINE bool load_captured() const {
    slot(pc->a) = frame[bytecode::kCalleeSlot].as_object()->slots()[pc->extra];
    return true;
  }

  // Arrays and strings.

  OFFTRACE_INLINE bool read_element() const {
    const Value& container = (*this)[pc->a].deref();
    if (container.is(Type::String)) return read_character(container.text());
    return read(element(container));
  }

  OFFTRACE_INLINE bool assign_element() const {
    if (pc->b.present()) return assign<true>(own_element(), pc->c);
    const Value& container = place(pc->a).deref();
    if (!is_own_array(container) || !container.as_array()->has_room() || !is_plain(pc->c))
      return false;
    Value value = take(pc->c);
    if (pc->result.present()) give(value);
    return container.as_array()->append(std::move(value));
  }

  OFFTRACE_INLINE bool update_element() const { return update<true>(own_element(), pc->c); }

  OFFTRACE_INLINE bool element_place() const {
    const Value* found = own_element();
    return found != nullptr && consume(pc->b) && give(Value::address(found));
  }

  // Only for a loop by value over a list, and not for its end.
  OFFTRACE_INLINE bool next_value() const {
    Value* iterator = &slot(pc->a);
    const Value& subject = iterator[bytecode::kIterated];
    const std::int64_t position = iterator[bytecode::kIteratorPosition].as_int();
    if (!subject.is(Type::Array) || !subject.as_array()->is_packed()) return false;
    const Value* found = subject.as_array()->find(position);
    if (found == nullptr) return false;
    iterator[bytecode::kIteratorPosition].initialize(Value::integer(position + 1));
    return give(found->deref());
  }

  // Objects.

  OFFTRACE_INLINE bool read_property() const { return read(property((*this)[pc->a])); }
  OFFTRACE_INLINE bool update_property() const {
    return update<false>(property(slot(pc->a)), pc->c);
  }

  OFFTRACE_INLINE bool assign_property() const {
    Value* target = property(slot(pc->a));
    if (target == nullptr) return false;
    const Value& value = (*this)[pc->c];
    const auto& declared = *static_cast<const Property*>(pc->cache.value);
    const bool may_call_set = !target->is_defined() &&
                              slot(pc->a).as_object()->cls->magic(runtime::Magic::Set) != nullptr;
    return !may_call_set && fits(value, declared.type, declared.last_fitted) &&
           assign<false>(target, pc->c);
  }

  OFFTRACE_INLINE bool find_class() const {
    return pc->cache.value != nullptr && give(Value::address(pc->cache.value));
  }

  OFFTRACE_INLINE bool class_constant() const {
    return slot(pc->a).as_address<const void>() == pc->cache.key && read_constant();
  }

  // Calls.

  OFFTRACE_INLINE bool prepare_function() const {
    return pc->cache.value != nullptr && prepare(Value::address(pc->cache.value), Value::null());
  }

  // Also for a constructor.
  OFFTRACE_INLINE bool prepare_method() const {
    const Value& object = (*this)[pc->a];
    if (!object.is(Type::Object) || object.as_object()->cls != pc->cache.key) return false;
    const auto* method = static_cast<const Callable*>(pc->cache.value);
    return !method->is_static && prepare(Value::address(method), take(pc->a));
  }

  OFFTRACE_INLINE bool prepare_static() const {
    const Class* cls = slot(pc->a).as_address<const Class>();
    if (cls != pc->cache.key) return false;
    return prepare(Value::address(pc->cache.value),
                   Value::address(pc->extra != 0 ? called_class_of(frame) : cls));
  }

  OFFTRACE_INLINE bool prepare_closure() const {
    const Value& callable = (*this)[pc->a];
    if (!callable.is(Type::Object) || !callable.as_object()->cls->is_closure) return false;
    Value context = callable.as_object()->slots()[runtime::kClosureContext];
    return prepare(take(pc->a), std::move(context));
  }

  OFFTRACE_INLINE bool sends_reference() const {
    return callable_in(slot(pc->b)).takes_reference(pc->extra);
  }
  OFFTRACE_INLINE bool send() const { return !sends_reference() && copy(); }

  OFFTRACE_INLINE bool share_reference() const {
    return slot(pc->a).is(Type::Reference) && give(slot(pc->a));
  }

  OFFTRACE_INLINE bool check_argument() const {
    const runtime::Parameter& parameter = callable_of(frame).parameters[pc->extra];
    return !parameter.variadic && fits(slot(pc->a).deref(), parameter.type, pc->cache.key);
  }

  OFFTRACE_INLINE bool check_result() const {
    const Callable& function = callable_of(frame);
    return pc->a.present() && !function.returns_reference &&
           fits((*this)[pc->a], function.return_type, pc->cache.key) && copy();
  }

  OFFTRACE_INLINE bool call_builtin(const Callable& builtin) const {
    if (builtin.shortcut == nullptr || (pc->variant & bytecode::kSpreadsLast) != 0) return false;
    Value* arguments = &slot(pc->a) + bytecode::kHeaderSlots;
    Value result = builtin.shortcut({arguments, pc->extra});
    if (!result.is_defined()) return false;
    release_slots(arguments, arguments + pc->extra);
    return !pc->result.present() || give(std::move(result));
  }

 private:
  OFFTRACE_INLINE static Value& at_offset(const Value* base, Operand operand) {
    return *reinterpret_cast<Value*>(reinterpret_cast<std::uintptr_t>(base) +
                                     operand.byte_offset());
  }

  template <typename Number>
  OFFTRACE_INLINE static bool holds(Opcode comparison, Number left, Number right) {
    switch (comparison) {
      case Opcode::Equal:
      case Opcode::Identical: return left == right;
      case Opcode::Less: return left < right;
      case Opcode::LessOrEqual: return left <= right;
      default: return left != right;
    }
  }

  // `fitted` is a class whose instances are known to suit the type.
  OFFTRACE_INLINE static bool fits(const Value& value, const runtime::TypeHint& type,
                                   const void* fitted) {
    return type.admits(value.type()) ||
           (value.is(Type::Object) && value.as_object()->cls == fitted);
  }

  OFFTRACE_INLINE static bool is_own_array(const Value& value) {
    return value.is(Type::Array) && value.as_counted()->count == 1;
  }

  // Lets go of an operand that has been looked at.
  OFFTRACE_INLINE bool consume(Operand operand) const {
    if (operand.is(Operand::Kind::Temporary) && slot(operand).is_counted()) slot(operand).clear();
    return true;
  }

  OFFTRACE_INLINE Value& place(Operand operand) const {
    Value& value = slot(operand);
    const bool is_address = value.is(Type::Address) && !operand.is(Operand::Kind::Variable);
    return is_address ? *value.as_address<Value>() : value;
  }

  // The element under the key b, or null.
  OFFTRACE_INLINE Value* element(const Value& container) const {
    if (!container.is(Type::Array) || !pc->b.present()) return nullptr;
    const Value& key = (*this)[pc->b];
    if (key.is(Type::Int)) [[likely]]
      return container.as_array()->find(key.as_int());
    return key.is(Type::String) ? container.as_array()->find(runtime::Key::of(key)) : nullptr;
  }

  // The same, if it may be changed without copying its array first.
  OFFTRACE_INLINE Value* own_element() const {
    const Value& container = place(pc->a).deref();
    return is_own_array(container) ? element(container) : nullptr;
  }

  // The slot of a declared property that this instruction has used on the same class, or null.
  OFFTRACE_INLINE Value* property(const Value& object) const {
    if (!object.is(Type::Object) || object.as_object()->cls != pc->cache.key) return nullptr;
    return &object.as_object()->slots()[static_cast<const Property*>(pc->cache.value)->slot];
  }

  OFFTRACE_INLINE bool read(const Value* source) const {
    if (source == nullptr || !source->is_defined()) return false;
    Value value = source->deref();
    return consume(pc->a) && consume(pc->b) && give(std::move(value));
  }

  OFFTRACE_INLINE bool read_character(std::string_view text) const {
    const Value& offset = (*this)[pc->b];
    if (pc->fetch() != Fetch::Read || !pc->b.present() || !offset.is(Type::Int) ||
        offset.bits() >= text.size()) {
      return false;
    }
    const auto byte = static_cast<unsigned char>(text[offset.bits()]);
    runtime::String* character = runtime::Heap::current().characters()[byte];
    return character != nullptr && consume(pc->a) && give(Value::share(character));
  }

  // A key is let go of before the result is given, since they may share a slot.
  template <bool kHasKey>
  OFFTRACE_INLINE bool assign(Value* target, Operand source) const {
    if (target == nullptr || target->is(Type::Reference) || !is_plain(source)) return false;
    Value value = take(source);
    if (kHasKey) consume(pc->b);
    if (pc->result.present()) give(value);
    *target = std::move(value);
    return true;
  }

  // Updates a number in place. The type may not change, in case the place has a declared one.
  template <bool kHasKey>
  OFFTRACE_INLINE bool update(Value* target, Operand right) const {
    using runtime::Operation;
    if (target == nullptr) return false;
    Value result;
    if (!right.present()) {
      const std::int64_t change = pc->operation() == Operation::Increment ? 1 : -1;
      std::int64_t stepped = 0;
      if (!target->is(Type::Int) || __builtin_add_overflow(target->as_int(), change, &stepped))
        return false;
      result.initialize(Value::integer(stepped));
    } else if (pc->operation() == Operation::Add) {
      result.initialize(operate_on_numbers(Operation::Add, *target, (*this)[right]));
    } else {
      result.initialize(operate_on_numbers(pc->operation(), *target, (*this)[right]));
    }
    if (!result.is_defined() || result.type() != target->type()) return false;
    const std::uint64_t given = pc->extra != 0 ? target->bits() : result.bits();
    target->initialize(std::move(result));
    if (kHasKey) consume(pc->b);
    return !pc->result.present() || give(Value::adopt(target->type(), given));
  }

  OFFTRACE_INLINE bool prepare(Value callee, Value context) const {
    (&slot(pc->result))[bytecode::kContextSlot].initialize(std::move(context));
    return give(std::move(callee));
  }

  const Value* constants_;
};

#undef OFFTRACE_INLINE

}  // namespace offtrace::interp
