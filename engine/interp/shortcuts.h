// The commonest cases of instructions, inline for the main loop.
//
// A shortcut must not warn, throw, allocate or run PHP code, since the cursor is not kept up to
// date for it. It moves on to the next instruction and gives true; or, if its case does not apply,
// it changes nothing and gives false, and execute() takes over.
#pragma once

#include "engine/interp/handlers.h"
#include "engine/runtime/comparison.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/numbers.h"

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
  OFFTRACE_INLINE void set_result(Value value) const {
    slot(pc->result).initialize(std::move(value));
  }

  OFFTRACE_INLINE void go_to(Cursor at) {
    frame = at.frame;
    pc = at.pc;
  }
  OFFTRACE_INLINE bool go_on() {
    ++pc;
    return true;
  }
  // With `kAssigns`, the next instruction assigns the result to a variable.
  template <bool kAssigns = false>
  OFFTRACE_INLINE bool give(Value value) {
    if (kAssigns && !slot(pc[1].a).is_counted()) [[likely]] {
      slot((++pc)->a).initialize(std::move(value));
    } else {
      set_result(std::move(value));
    }
    return go_on();
  }

  // Operators.

  template <Form kForm, runtime::Operation kOperation, bool kAssigns>
  OFFTRACE_INLINE bool arithmetic() {
    Value result = operate_on_numbers(kOperation, left<kForm>(), right<kForm>());
    return result.is_defined() && give<kAssigns>(std::move(result));
  }

  // With `kJumps`, the next instruction branches on the result.
  template <Form kForm, Opcode kOpcode, bool kJumps>
  OFFTRACE_INLINE bool comparison() {
    bool result = false;
    if (!compare<kOpcode>(left<kForm>(), right<kForm>(), result)) return false;
    if (!kJumps) return give(Value::boolean(result));
    ++pc;
    return branch(result == (pc->opcode == Opcode::JumpIfTrue));
  }

  OFFTRACE_INLINE bool negate() {
    const Value& value = (*this)[pc->a];
    return (value.is(Type::Bool) || value.is(Type::Int)) && give(Value::boolean(!value.as_bool()));
  }
  OFFTRACE_INLINE bool cast_to_int() {
    const Value& value = (*this)[pc->a];
    if (value.is(Type::Int)) return give(Value::integer(value.as_int()));
    return value.is(Type::Float) && runtime::fits_int(value.as_float()) &&
           give(Value::integer(static_cast<std::int64_t>(value.as_float())));
  }

  // Jumps.

  OFFTRACE_INLINE bool jump() {
    pc = pc->target();
    return true;
  }
  OFFTRACE_INLINE bool branch(bool jumps) { return jumps ? jump() : go_on(); }

  OFFTRACE_INLINE bool test(bool jumps_if) {
    const Value& value = (*this)[pc->a];
    if (value.is(Type::Bool) || value.is(Type::Int)) [[likely]]
      return branch(value.as_bool() == jumps_if);
    if (!value.is(Type::Null) && !value.is(Type::Object) && !value.is(Type::Array)) return false;
    const bool is_true = value.is(Type::Array) ? value.as_array()->size() != 0 : value.is_set();
    return consume(pc->a) && branch(is_true == jumps_if);
  }

  OFFTRACE_INLINE bool test_if_set() {
    return pc->a.is(Operand::Kind::Kept) && is_plain(pc->a) && branch(slot(pc->a).is_set());
  }

  OFFTRACE_INLINE bool test_if_given() { return branch(pc->extra < argument_count_of(frame)); }
  OFFTRACE_INLINE bool test_if_by_reference() {
    return pc->variant == 0 && branch(sends_reference());
  }

  // Variables.

  OFFTRACE_INLINE bool copy() { return is_plain(pc->a) && give(take(pc->a)); }

  OFFTRACE_INLINE bool free() {
    if (!slot(pc->a).is_defined() || !pc->a.is(Operand::Kind::Temporary)) return false;
    slot(pc->a).clear();
    return go_on();
  }

  OFFTRACE_INLINE bool assign_variable() { return assign<false>(&slot(pc->a), pc->b); }
  OFFTRACE_INLINE bool update_variable(runtime::Operation operation) {
    Value& target = slot(pc->a).deref();
    return replace<false>(target, operate_on_numbers(operation, target, (*this)[pc->b]));
  }
  OFFTRACE_INLINE bool step_variable(std::int64_t change) {
    Value& target = slot(pc->a).deref();
    return replace<false>(target, stepped(target, change));
  }

  OFFTRACE_INLINE bool read_constant() {
    return pc->cache.value != nullptr && give(*static_cast<const Value*>(pc->cache.value));
  }

  OFFTRACE_INLINE bool load_captured() {
    slot(pc->a) = frame[bytecode::kCalleeSlot].as_object()->slots()[pc->extra];
    return go_on();
  }

  // Arrays and strings.

  template <bool kAssigns>
  OFFTRACE_INLINE bool read_element() {
    const Value& container = (*this)[pc->a].deref();
    if (container.is(Type::String)) [[unlikely]]
      return read_character(container.text());
    const Value* found = element(container);
    if (found != nullptr) [[likely]]
      return read<kAssigns>(found);
    const bool may_miss = pc->fetch() == Fetch::Quiet || pc->fetch() == Fetch::Isset;
    if (!may_miss || !container.is(Type::Array) || !pc->b.present()) return false;
    const Value& key = (*this)[pc->b];
    return (key.is(Type::Int) || key.is(Type::String)) && consume(pc->a) && consume(pc->b) &&
           give(Value::null());
  }

  OFFTRACE_INLINE bool assign_element() {
    if (pc->b.present()) return assign<true>(own_element(), pc->c);
    const Value& container = place(pc->a).deref();
    if (!is_own_array(container) || !container.as_array()->has_room() || !is_plain(pc->c))
      return false;
    Value value = take(pc->c);
    if (pc->result.present()) set_result(value);
    return container.as_array()->append(std::move(value)) && go_on();
  }

  OFFTRACE_INLINE bool add_element() {
    Array& array = *slot(pc->a).as_array();
    return !pc->b.present() && array.has_room() && is_plain(pc->c) && array.append(take(pc->c)) &&
           go_on();
  }
  OFFTRACE_INLINE bool update_element() { return update<true>(own_element(), pc->c); }

  OFFTRACE_INLINE bool element_place() {
    const Value* found = own_element();
    return found != nullptr && consume(pc->b) && give(Value::address(found));
  }

  // These three are only for a loop by value over an array.
  OFFTRACE_INLINE bool start_iteration() {
    if (pc->extra != 0 || !(*this)[pc->a].is(Type::Array)) return false;
    Value array = take(pc->a);
    Value* iterator = &slot(pc->result);
    iterator[bytecode::kIteratorPosition].initialize(Value::integer(0));
    iterator[bytecode::kIteratorState].initialize(Value::integer(0));
    return give(std::move(array));
  }
  OFFTRACE_INLINE bool current_key() {
    const Value* iterator = &slot(pc->a);
    const Value& subject = iterator[bytecode::kIterated];
    return subject.is(Type::Array) &&
           give(subject.as_array()
                    ->key_at(iterator[bytecode::kIteratorPosition].as_int() - 1)
                    .to_value());
  }
  template <bool kAssigns>
  OFFTRACE_INLINE bool next_value() {
    Value* iterator = &slot(pc->a);
    const Value& subject = iterator[bytecode::kIterated];
    if (!subject.is(Type::Array)) return false;
    const Array& array = *subject.as_array();
    const Array::Position position =
        array.skip_gaps(iterator[bytecode::kIteratorPosition].as_int());
    if (position >= array.end_position()) return jump();
    iterator[bytecode::kIteratorPosition].initialize(Value::integer(position + 1));
    return give<kAssigns>(array.value_at(position).deref());
  }

  // Objects.

  OFFTRACE_INLINE bool read_property() { return read<false>(property((*this)[pc->a])); }
  // A place that holds an array or an object cannot be given a value of the wrong type.
  OFFTRACE_INLINE bool property_place() {
    const Value* found = property(place(pc->a));
    return found != nullptr && found->type() >= Type::Array &&
           pc->extra != static_cast<std::uint32_t>(bytecode::PlaceUse::Reference) &&
           give(Value::address(found));
  }
  OFFTRACE_INLINE bool read_static() { return read<false>(static_property()); }
  OFFTRACE_INLINE bool update_static() { return update<false>(static_property(), pc->c); }
  OFFTRACE_INLINE bool update_property() { return update<false>(property(slot(pc->a)), pc->c); }

  OFFTRACE_INLINE bool assign_property() {
    Value* target = property(slot(pc->a));
    if (target == nullptr) return false;
    const Value& value = (*this)[pc->c];
    const auto& declared = *static_cast<const Property*>(pc->cache.value);
    const bool may_call_set = !target->is_defined() &&
                              slot(pc->a).as_object()->cls->magic(runtime::Magic::Set) != nullptr;
    return !may_call_set && fits(value, declared.type, declared.last_fitted) &&
           assign<false>(target, pc->c);
  }

  OFFTRACE_INLINE bool find_class() {
    return pc->cache.value != nullptr && give(Value::address(pc->cache.value));
  }

  OFFTRACE_INLINE bool class_constant() {
    return slot(pc->a).as_address<const void>() == pc->cache.key && read_constant();
  }

  // Calls.

  OFFTRACE_INLINE bool prepare_function() {
    return pc->cache.value != nullptr && prepare(Value::address(pc->cache.value), Value::null());
  }

  // Also for a constructor.
  OFFTRACE_INLINE bool prepare_method() {
    const Value& object = (*this)[pc->a];
    if (!object.is(Type::Object) || object.as_object()->cls != pc->cache.key) return false;
    const auto* method = static_cast<const Callable*>(pc->cache.value);
    return !method->is_static && prepare(Value::address(method), take(pc->a));
  }

  OFFTRACE_INLINE bool prepare_static() {
    const Class* cls = slot(pc->a).as_address<const Class>();
    if (cls != pc->cache.key) return false;
    return prepare(Value::address(pc->cache.value),
                   Value::address(pc->extra != 0 ? called_class_of(frame) : cls));
  }

  OFFTRACE_INLINE bool prepare_closure() {
    const Value& callable = (*this)[pc->a];
    if (!callable.is(Type::Object) || !callable.as_object()->cls->is_closure) return false;
    Value context = callable.as_object()->slots()[runtime::kClosureContext];
    return prepare(take(pc->a), std::move(context));
  }

  OFFTRACE_INLINE bool sends_reference() const {
    return callable_in(slot(pc->b)).takes_reference(pc->extra);
  }
  OFFTRACE_INLINE bool send() { return !sends_reference() && copy(); }

  OFFTRACE_INLINE bool share_reference() {
    return slot(pc->a).is(Type::Reference) && give(slot(pc->a));
  }

  OFFTRACE_INLINE bool check_argument() {
    return has_passed_before(slot(pc->a).deref()) && go_on();
  }

  OFFTRACE_INLINE bool check_result() {
    return pc->a.present() && has_passed_before((*this)[pc->a]) && give(take(pc->a));
  }

  OFFTRACE_INLINE bool call_builtin(const Callable& builtin) {
    if (builtin.shortcut == nullptr || (pc->variant & bytecode::kSpreadsLast) != 0) return false;
    Value* arguments = &slot(pc->a) + bytecode::kHeaderSlots;
    Value result = builtin.shortcut({arguments, pc->extra});
    if (!result.is_defined()) return false;
    release_slots(arguments, arguments + pc->extra);
    return pc->result.present() ? give(std::move(result)) : go_on();
  }

 private:
  template <Form kForm>
  OFFTRACE_INLINE const Value& left() const {
    return kForm == Form::Any ? (*this)[pc->a] : slot(pc->a);
  }
  template <Form kForm>
  OFFTRACE_INLINE const Value& right() const {
    if (kForm == Form::Any) return (*this)[pc->b];
    return at_offset(kForm == Form::Slots ? frame : constants_, pc->b);
  }

  template <Opcode kOpcode>
  OFFTRACE_INLINE bool compare(const Value& left, const Value& right, bool& result) const {
    if (left.is(Type::Int) && right.is(Type::Int)) [[likely]] {
      result = holds(kOpcode, left.as_int(), right.as_int());
      return true;
    }
    if (kOpcode != Opcode::Identical && kOpcode != Opcode::NotIdentical) {
      if (left.is_number() && right.is_number()) [[likely]] {
        result = holds(kOpcode, left.as_double(), right.as_double());
        return true;
      }
      if (!left.is(Type::String) || !right.is(Type::String)) return false;
      result = holds(kOpcode, runtime::compare_strings(left.text(), right.text()), 0);
      return consume(pc->a) && consume(pc->b);
    }
    if (!is_plain(pc->a) || !is_plain(pc->b) || left.is(Type::Float) || left.is(Type::Array))
      return false;
    const bool is_same = left.type() == right.type() &&
                         (left.bits() == right.bits() || left.is(Type::Null) ||
                          (left.is(Type::String) && left.as_string()->equals(*right.as_string())));
    result = is_same == (kOpcode == Opcode::Identical);
    return consume(pc->a) && consume(pc->b);
  }

  // Whether this check of a declared type has let such a value through. See remember_fit().
  OFFTRACE_INLINE bool has_passed_before(const Value& value) const {
    if (value.is(Type::Object)) return value.as_object()->cls == pc->cache.key;
    return value.is_defined() &&
           (value.type() == pc->fitted || (value.is(Type::Null) && pc->cache.value != nullptr));
  }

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

  OFFTRACE_INLINE Value* static_property() const {
    if (slot(pc->a).as_address<const void>() != pc->cache.key) return nullptr;
    return &static_cast<const Property*>(pc->cache.value)->initial.value;
  }

  template <bool kAssigns>
  OFFTRACE_INLINE bool read(const Value* source) {
    if (source == nullptr || !source->is_defined()) return false;
    Value value = source->deref();
    return consume(pc->a) && consume(pc->b) && give<kAssigns>(std::move(value));
  }

  OFFTRACE_INLINE bool read_character(std::string_view text) {
    const Value& offset = (*this)[pc->b];
    if (pc->fetch() != Fetch::Read || !pc->b.present() || !offset.is(Type::Int) ||
        offset.bits() >= text.size()) {
      return false;
    }
    runtime::String* character = runtime::Heap::current().character(text[offset.bits()]);
    return consume(pc->a) && give(Value::share(character));
  }

  // A key is let go of before the result is given, since they may share a slot.
  template <bool kHasKey>
  OFFTRACE_INLINE bool assign(Value* target, Operand source) {
    if (target == nullptr || !is_plain(source)) return false;
    if (target->is(Type::Reference)) [[unlikely]] {
      if (target->as_reference()->constraints != nullptr) return false;
      target = &target->deref();
    }
    Value value = take(source);
    if (kHasKey) consume(pc->b);
    if (pc->result.present()) set_result(value);
    *target = std::move(value);
    return go_on();
  }

  OFFTRACE_INLINE static Value stepped(const Value& value, std::int64_t change) {
    std::int64_t sum = 0;
    if (!value.is(Type::Int) || __builtin_add_overflow(value.as_int(), change, &sum)) return {};
    return Value::integer(sum);
  }

  // Ends an update of a number. Its type may not change, in case the place has a declared one.
  template <bool kHasKey>
  OFFTRACE_INLINE bool replace(Value& target, Value updated) {
    if (!updated.is_defined() || updated.type() != target.type()) return false;
    const std::uint64_t old = target.bits();
    target.initialize(std::move(updated));
    if (kHasKey) consume(pc->b);
    if (!pc->result.present()) [[likely]]
      return go_on();
    return give(Value::adopt(target.type(), pc->extra != 0 ? old : target.bits()));
  }

  template <bool kHasKey>
  OFFTRACE_INLINE bool update(Value* target, Operand right) {
    using runtime::Operation;
    if (target == nullptr) return false;
    const Operation operation = pc->operation();
    if (is_step(operation)) {
      return replace<kHasKey>(*target,
                              stepped(*target, operation == Operation::Increment ? 1 : -1));
    }
    if (operation == Operation::Add) {
      return replace<kHasKey>(*target, operate_on_numbers(Operation::Add, *target, (*this)[right]));
    }
    return replace<kHasKey>(*target, operate_on_numbers(operation, *target, (*this)[right]));
  }

  OFFTRACE_INLINE bool prepare(Value callee, Value context) {
    (&slot(pc->result))[bytecode::kContextSlot].initialize(std::move(context));
    return give(std::move(callee));
  }

  const Value* constants_;
};

#undef OFFTRACE_INLINE

}  // namespace offtrace::interp
