// The commonest cases of instructions, inline for the main loop.
//
// A shortcut must not warn, throw, allocate or run PHP code, since the cursor is not kept up to
// date for it. It moves on to the next instruction and gives true; or, if its case does not apply,
// it changes nothing and gives false, and execute() takes over.
#pragma once

#include <cmath>
#include <optional>

#include "engine/interp/running.h"
#include "engine/interp/victim_cache.h"
#include "engine/runtime/comparison.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/numbers.h"

namespace offtrace::interp {

class Shortcuts : public Running {
 public:
  Shortcuts(Cursor at, const Value* constants, VictimCache& victims)
      : Running(at, constants), victims_(victims) {}

  // Operators.

  template <Form kForm, runtime::Operation kOperation, bool kAssigns>
  OFFTRACE_INLINE bool arithmetic() {
    return on_numbers(kOperation, left<kForm>(), right<kForm>(),
                      [&](Number result) OFFTRACE_INLINE_LAMBDA {
                        return give<kAssigns>(result.type, result.bits);
                      });
  }

  // `kNext` is the jump that tests the result, or Nop if it is not to be run along.
  template <Form kForm, Opcode kOpcode, Opcode kNext>
  OFFTRACE_INLINE bool comparison() {
    const auto decide = [&](bool result) OFFTRACE_INLINE_LAMBDA {
      if (kNext == Opcode::Nop) return give(Type::Bool, result ? 1 : 0);
      ++pc;
      return branch(result == (kNext == Opcode::JumpIfTrue));
    };
    const Value& a = left<kForm>();
    const Value& b = right<kForm>();
    if (a.is(Type::Int) && b.is(Type::Int)) [[likely]]
      return decide(holds(kOpcode, a.as_int(), b.as_int()));
    if (kOpcode >= Opcode::Less && a.is(Type::Float) && b.is(Type::Float))
      return decide(holds(kOpcode, a.as_float(), b.as_float()));
    if constexpr (kOpcode == Opcode::Identical || kOpcode == Opcode::NotIdentical) {
      const auto conclude = [&](bool is_same) OFFTRACE_INLINE_LAMBDA {
        return consume(pc->a) && consume(pc->b) &&
               decide(is_same == (kOpcode == Opcode::Identical));
      };
      if (b.is(Type::Null) && is_plain(pc->a)) return conclude(a.is(Type::Null));
      if (a.is(Type::String) && b.is(Type::String))
        return conclude(a.as_string()->equals(*b.as_string()));
    }
    const std::optional<bool> result = compare<kOpcode>(a, b);
    return result && consume(pc->a) && consume(pc->b) && decide(*result);
  }

  OFFTRACE_INLINE bool power() {
    const Value& base = (*this)[pc->a];
    const Value& exponent = (*this)[pc->b];
    return base.is(Type::Float) && base.as_float() != 0 && exponent.is_number() &&
           give(Value::number(std::pow(base.as_float(), exponent.as_double())));
  }
  OFFTRACE_INLINE bool order() {
    const Value& a = (*this)[pc->a];
    const Value& b = (*this)[pc->b];
    return a.is(Type::Int) && b.is(Type::Int) &&
           give(Value::integer(runtime::three_way(a.as_int(), b.as_int())));
  }
  OFFTRACE_INLINE bool invert() {
    const Value& value = (*this)[pc->a];
    return value.is(Type::Int) && give(Value::integer(~value.as_int()));
  }
  OFFTRACE_INLINE bool cast_to_float() {
    const Value& value = (*this)[pc->a];
    return value.is_number() && give(Value::number(value.as_double()));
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

  OFFTRACE_INLINE bool copy() {
    if (!is_plain(pc->a)) return false;
    take_into(slot(pc->result), pc->a);
    return go_on();
  }

  OFFTRACE_INLINE bool free() {
    if (!slot(pc->a).is_defined() || !pc->a.is(Operand::Kind::Temporary)) return false;
    slot(pc->a).clear();
    return go_on();
  }

  OFFTRACE_INLINE bool assign_variable() { return assign<false>(&slot(pc->a), pc->b); }
  OFFTRACE_INLINE bool update_variable(runtime::Operation operation) {
    return combine<false>(slot(pc->a).deref(), operation, (*this)[pc->b]);
  }
  OFFTRACE_INLINE bool step_variable(std::int64_t change) {
    return step<false>(slot(pc->a).deref(), change);
  }

  OFFTRACE_INLINE bool bind() {
    if (!pc->a.is(Operand::Kind::Variable) || !pc->b.is(Operand::Kind::Temporary) ||
        !slot(pc->b).is(Type::Reference))
      return false;
    slot(pc->a) = std::move(slot(pc->b));
    return go_on();
  }

  OFFTRACE_INLINE bool read_constant() {
    return pc->cache.value != nullptr && give_copy(*static_cast<const Value*>(pc->cache.value));
  }

  OFFTRACE_INLINE bool load_captured() {
    slot(pc->a) = frame[bytecode::kCalleeSlot].as_object()->slots()[pc->extra];
    return go_on();
  }

  OFFTRACE_INLINE bool capture() {
    if (pc->fetch() == Fetch::Write || !is_plain(pc->b)) return false;
    take_into(slot(pc->a).as_object()->slots()[pc->extra], pc->b);
    return go_on();
  }

  // Arrays and strings.

  template <bool kAssigns>
  OFFTRACE_INLINE bool read_element() {
    return read_from<kAssigns>((*this)[pc->a], pc->a);
  }

  // The left side of `??`, and the jump past its right side.
  OFFTRACE_INLINE bool read_element_and_test() {
    if (!read_element<false>()) return false;
    test_if_set();
    return true;
  }

  // These two also run the next instruction, which reads an element of their result. That result
  // is never counted or stored.
  template <bool kAssigns>
  OFFTRACE_INLINE bool read_row() {
    const Value& container = (*this)[pc->a].deref();
    const Value& key = (*this)[pc->b];
    const bool is_borrowed = key.is(Type::Int) || !pc->b.is(Operand::Kind::Temporary);
    return container.is(Type::Array) && is_borrowed &&
           read_within<kAssigns>(element(*container.as_array(), key));
  }
  template <bool kAssigns>
  OFFTRACE_INLINE bool read_property_row() {
    return read_within<kAssigns>(property(slot(pc->a)));
  }

  OFFTRACE_INLINE bool assign_element() { return assign<true>(own_element(), pc->c); }
  OFFTRACE_INLINE bool assign_character() {
    const Value& text = place(pc->a).deref();
    const Value& offset = (*this)[pc->b];
    const Value& given = (*this)[pc->c];
    if (!text.is(Type::String) || text.as_counted()->count > 1 || !offset.is(Type::Int) ||
        offset.bits() >= text.text().size() || !given.is(Type::String) ||
        given.text().size() != 1 || pc->result.present())
      return false;
    text.as_string()->set_byte(offset.bits(), given.text()[0]);
    return consume(pc->c) && go_on();
  }
  OFFTRACE_INLINE bool append_element() {
    const Value& container = place(pc->a).deref();
    if (!is_own_array(container) || !container.as_array()->has_room() || !is_plain(pc->c) ||
        pc->result.present()) [[unlikely]]
      return false;
    take_into(container.as_array()->append_in_room(), pc->c);
    return go_on();
  }
  // The array of an AssignElement or an AddElement, if only memory is needed to add the element.
  OFFTRACE_INLINE Value* array_to_grow() const {
    Value& container = place(pc->a).deref();
    const bool has_key = (*this)[pc->b].is(Type::Int) || (*this)[pc->b].is(Type::String);
    // An array that is stored into itself is copied only after it has been read.
    const bool can_grow = container.is(Type::Array) && is_plain(pc->c) && !pc->result.present() &&
                          (*this)[pc->c].bits() != container.bits() &&
                          (pc->b.present() ? has_key : container.as_array()->is_packed());
    return can_grow ? &container : nullptr;
  }
  OFFTRACE_INLINE bool fill_element() {
    if (!is_plain(pc->c)) return false;
    take_into(slot(pc->a).as_array()->value_at(pc->extra), pc->c);
    return go_on();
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
    if (!subject.is(Type::Array)) return false;
    const std::int64_t position = iterator[bytecode::kIteratorPosition].as_int() - 1;
    if (subject.as_array()->is_packed()) return give(Value::integer(position));
    return give(subject.as_array()->key_at(position).to_value());
  }
  template <bool kAssigns>
  OFFTRACE_INLINE bool next_value() {
    Value* iterator = &slot(pc->a);
    const Value& subject = iterator[bytecode::kIterated];
    if (!subject.is(Type::Array)) [[unlikely]]
      return false;
    const Array& array = *subject.as_array();
    if (const std::uint64_t index = iterator[bytecode::kIteratorPosition].bits();
        index < array.packed_values().size()) [[likely]] {
      iterator[bytecode::kIteratorPosition].initialize(Value::integer(index + 1));
      return give_copy<kAssigns>(array.packed_values()[index].deref());
    }
    const Array::Position position =
        array.skip_gaps(iterator[bytecode::kIteratorPosition].as_int());
    if (position >= array.end_position()) return jump();
    iterator[bytecode::kIteratorPosition].initialize(Value::integer(position + 1));
    return give_copy<kAssigns>(array.value_at(position).deref());
  }

  // All four instructions of `as $key => $value`, as far as they have shortcuts.
  OFFTRACE_INLINE bool next_entry() {
    const Instruction* const start = pc;
    if (!next_value<false>()) return false;
    if (pc == start + 1 && current_key() && assign_variable()) assign_variable();
    return true;
  }

  // Objects.

  template <bool kAssigns>
  OFFTRACE_INLINE bool read_property() {
    return read<kAssigns>(property(slot(pc->a)), pc->a);
  }
  // A place that holds an array or an object cannot be given a value of the wrong type.
  OFFTRACE_INLINE bool property_place() {
    const Value* found = property(place(pc->a));
    return found != nullptr && found->type() >= Type::Array &&
           pc->extra != static_cast<std::uint32_t>(bytecode::PlaceUse::Reference) &&
           give(Value::address(found));
  }
  OFFTRACE_INLINE bool read_static() { return read<false>(static_property(), {}); }
  OFFTRACE_INLINE bool update_static() { return update<false>(static_property(), pc->c); }
  OFFTRACE_INLINE bool update_property() { return update<false>(property(slot(pc->a)), pc->c); }

  OFFTRACE_INLINE bool assign_property() {
    Value* target = property(slot(pc->a));
    if (target == nullptr) [[unlikely]]
      return false;
    const Value& value = (*this)[pc->c];
    const auto& declared = *static_cast<const Property*>(pc->cache.value);
    const bool may_call_set = !target->is_defined() &&
                              slot(pc->a).as_object()->cls->magic(runtime::Magic::Set) != nullptr;
    return !may_call_set && fits(value, declared.type, declared.last_fitted) &&
           assign<false>(target, pc->c);
  }

  OFFTRACE_INLINE bool instance_of() {
    const Class* cls = slot(pc->b).as_address<const Class>();
    if (!is_plain(pc->a) || cls == nullptr) return false;
    const Value& value = (*this)[pc->a];
    const bool is_one = value.is(Type::Object) && value.as_object()->cls->is_a(*cls);
    return consume(pc->a) && give(Value::boolean(is_one));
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
    if (!is_cached(object)) return false;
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

  // The cache has the last callee that did not.
  OFFTRACE_INLINE bool sends_reference() const {
    const Callable& callee = callable_in(slot(pc->b));
    if (&callee == pc->cache.key) [[likely]]
      return false;
    if (callee.takes_reference(pc->extra)) return true;
    pc->cache.key = &callee;
    return false;
  }
  OFFTRACE_INLINE bool send() {
    if (!sends_reference()) [[likely]]
      return copy();
    return pc->opcode == Opcode::SendVariable && share_reference();
  }

  // Any instruction that passes an argument.
  OFFTRACE_INLINE bool pass_argument() {
    if (pc->opcode == Opcode::Copy) return copy();
    return is_send(pc->opcode) && send();
  }

  OFFTRACE_INLINE bool share_reference() {
    return slot(pc->a).is(Type::Reference) && give_copy(slot(pc->a));
  }

  OFFTRACE_INLINE bool check_argument() {
    return has_passed_before(slot(pc->a).deref()) && go_on();
  }

  OFFTRACE_INLINE bool check_result() {
    if (!pc->a.present() || !(has_passed_before((*this)[pc->a]) || is_static((*this)[pc->a])))
        [[unlikely]]
      return false;
    return pc->a == pc->result ? go_on() : copy();
  }

  // A whole call with one variable for its argument, as in count($list).
  OFFTRACE_INLINE bool call_on_variable() {
    const auto* callee = static_cast<const Callable*>(pc->cache.value);
    if (callee == nullptr || callee->shortcut == nullptr || !slot(pc[1].a).is_defined())
      return prepare_function();
    Value result = callee->shortcut({&slot(pc[1].a).deref(), 1});
    if (!result.is_defined()) return prepare_function();
    pc += 2;
    return give(std::move(result));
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
  using Number = runtime::Number;

  // Calls `use` with the result. Each kind of operand gets its own copy of that.
  template <typename Use>
  OFFTRACE_INLINE static bool on_numbers(runtime::Operation operation, const Value& left,
                                         const Value& right, const Use& use) {
    if (left.is(Type::Int) && right.is(Type::Int)) [[likely]] {
      const Number result = calculate(operation, left.as_int(), right.as_int());
      if (result.type == Type::Int) [[likely]]
        return use(Number(static_cast<std::int64_t>(result.bits)));
      return result.type == Type::Float && use(result);
    }
    if (left.is(Type::Float) && right.is(Type::Float)) [[likely]] {
      const Number result = calculate(operation, left.as_float(), right.as_float());
      return result.type == Type::Float && use(result);
    }
    if (!left.is_number() || !right.is_number()) return false;
    const Number result = calculate(operation, left.as_double(), right.as_double());
    return result.type == Type::Float && use(result);
  }

  // Not for `===` of two strings.
  template <Opcode kOpcode>
  [[gnu::noinline]] static std::optional<bool> compare(const Value& left, const Value& right) {
    if (kOpcode != Opcode::Identical && kOpcode != Opcode::NotIdentical) {
      if (left.is(Type::String) && right.is(Type::String))
        return holds(kOpcode, runtime::compare_strings(left.text(), right.text()), 0);
      if (!left.is_number() || !right.is_number()) return std::nullopt;
      return holds(kOpcode, left.as_double(), right.as_double());
    }
    const auto is_simple = [](const Value& value) {
      return value.is_defined() && !value.is(Type::Reference);
    };
    if (left.is(Type::Array) && right.is(Type::Array) && right.as_array()->size() == 0)
      return (left.as_array()->size() == 0) == (kOpcode == Opcode::Identical);
    if (!is_simple(left) || !is_simple(right) ||
        (left.type() == right.type() && (left.is(Type::Float) || left.is(Type::Array))))
      return std::nullopt;
    const bool is_same =
        left.type() == right.type() && (left.bits() == right.bits() || left.is(Type::Null));
    return is_same == (kOpcode == Opcode::Identical);
  }

  // Whether this check of a declared type has let such a value through. See remember_fit().
  OFFTRACE_INLINE bool has_passed_before(const Value& value) const {
    if ((pc->fitted >> static_cast<int>(value.type()) & 1) != 0) [[likely]]
      return true;
    return is_cached(value);
  }

  // Whether the result is of the called class, and the function's type is `static`.
  OFFTRACE_INLINE bool is_static(const Value& result) const {
    const Function& function = function_of(frame);
    return result.is(Type::Object) && result.as_object()->cls == called_class_of(frame) &&
           (function.return_type.bits & runtime::TypeHint::kStatic) != 0 &&
           !function.returns_reference;
  }

  // Whether the instruction's cache is for this object's class, or could be made so.
  OFFTRACE_INLINE bool is_cached(const Value& object) const {
    if (!object.is(Type::Object)) [[unlikely]]
      return false;
    if (object.as_object()->cls == pc->cache.key) [[likely]]
      return true;
    return victims_.recall(*pc, object.as_object()->cls);
  }

  template <typename Scalar>
  OFFTRACE_INLINE static bool holds(Opcode comparison, Scalar left, Scalar right) {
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
    return __builtin_expect(value.is(Type::Array) && value.as_counted()->count == 1, 1) != 0;
  }

  // The element under that key, or null.
  OFFTRACE_INLINE static Value* element(const Array& array, const Value& key) {
    if (key.is(Type::Int) && key.bits() < array.packed_values().size()) [[likely]]
      return &array.packed_values()[key.bits()];
    return search(array, key);
  }
  OFFTRACE_INLINE static Value* search(const Array& array, const Value& key) {
    if (Value* found = array.find_at_once(key)) [[likely]]
      return found;
    return search_chain(array, key);
  }
  [[gnu::noinline, gnu::flatten]] static Value* search_chain(const Array& array, const Value& key) {
    if (key.is(Type::Int)) return array.find(key.as_int());
    return key.is(Type::String) ? array.find(runtime::Key::of_text(key.as_string())) : nullptr;
  }

  // The one under the key b, if it may be changed without copying its array first.
  OFFTRACE_INLINE Value* own_element() const {
    const Value& container = place(pc->a).deref();
    if (!is_own_array(container)) [[unlikely]]
      return nullptr;
    return element(*container.as_array(), (*this)[pc->b]);
  }

  // The slot of a declared property that this instruction has used on the same class, or null.
  OFFTRACE_INLINE Value* property(const Value& object) const {
    if (!is_cached(object)) return nullptr;
    return &object.as_object()->slots()[static_cast<const Property*>(pc->cache.value)->slot];
  }

  OFFTRACE_INLINE Value* static_property() const {
    if (slot(pc->a).as_address<const void>() != pc->cache.key) return nullptr;
    return &static_cast<const Property*>(pc->cache.value)->initial.value;
  }

  // `holder` is the operand that it is read out of.
  template <bool kAssigns>
  OFFTRACE_INLINE bool read(const Value* source, Operand holder) {
    if (source == nullptr || !source->is_defined()) [[unlikely]]
      return false;
    if (!source->is_counted() && !holder.is(Operand::Kind::Temporary)) [[likely]]
      return give<kAssigns>(source->type(), source->bits());
    const Type type = source->deref().type();
    const std::uint64_t bits = Value(source->deref()).leak();
    return consume(holder) && give<kAssigns>(type, bits);
  }

  template <bool kAssigns>
  OFFTRACE_INLINE bool read_from(const Value& held, Operand holder) {
    const Value& key = (*this)[pc->b];
    const Value& container = held.deref();
    if (container.is(Type::Array)) [[likely]] {
      const std::span<const Value> packed = container.as_array()->packed_values();
      if (key.is(Type::Int) && key.bits() < packed.size()) [[likely]]
        return read<kAssigns>(&packed[key.bits()], holder);
      const Value* found = search(*container.as_array(), key);
      if (found != nullptr) [[likely]]
        return consume(pc->b) && read<kAssigns>(found, holder);
      const bool may_miss = pc->fetch() == Fetch::Quiet || pc->fetch() == Fetch::Isset;
      return may_miss && (key.is(Type::Int) || key.is(Type::String)) && consume(holder) &&
             consume(pc->b) && give(Value::null());
    }
    if (!container.is(Type::String) || pc->fetch() != Fetch::Read || !key.is(Type::Int) ||
        key.bits() >= container.text().size()) [[unlikely]]
      return false;
    runtime::String* character = runtime::Heap::current().character(container.text()[key.bits()]);
    return consume(holder) && give(Value::share(character));
  }

  // Runs the next instruction on `row`, or stays at this one.
  template <bool kAssigns>
  OFFTRACE_INLINE bool read_within(const Value* row) {
    if (row == nullptr) [[unlikely]]
      return false;
    ++pc;
    if (read_from<kAssigns>(*row, {})) [[likely]]
      return true;
    --pc;
    return false;
  }

  // A key is let go of before the result is given, since they may share a slot.
  template <bool kHasKey>
  OFFTRACE_INLINE bool assign(Value* target, Operand source) {
    if (target == nullptr || !is_plain(source)) [[unlikely]]
      return false;
    if (target->is(Type::Reference)) [[unlikely]] {
      if (target->as_reference()->constraints != nullptr) return false;
      target = &target->deref();
    }
    if (!target->is_counted() && !pc->result.present()) [[likely]] {
      take_into(*target, source);
      if (kHasKey) consume(pc->b);
      return go_on();
    }
    Value value = take(source);
    if (kHasKey) consume(pc->b);
    if (pc->result.present()) slot(pc->result).initialize(Value(value));
    *target = std::move(value);
    return go_on();
  }

  // Ends an update of a number. Its type may not change, in case the place has a declared one.
  template <bool kHasKey>
  OFFTRACE_INLINE bool replace(Value& target, Number updated) {
    if (updated.type != target.type()) [[unlikely]]
      return false;
    const std::uint64_t old = target.bits();
    target.initialize(updated.type, updated.bits);
    if (kHasKey) consume(pc->b);
    if (!pc->result.present()) [[likely]]
      return go_on();
    return give(updated.type, pc->extra != 0 ? old : updated.bits);
  }

  template <bool kHasKey>
  OFFTRACE_INLINE bool step(Value& target, std::int64_t change) {
    std::int64_t sum = 0;
    if (!target.is(Type::Int) || __builtin_add_overflow(target.as_int(), change, &sum)) [[unlikely]]
      return false;
    return replace<kHasKey>(target, Number(sum));
  }

  template <bool kHasKey>
  OFFTRACE_INLINE bool combine(Value& target, runtime::Operation operation, const Value& right) {
    return on_numbers(operation, target, right, [&](Number result) OFFTRACE_INLINE_LAMBDA {
      return replace<kHasKey>(target, result);
    });
  }

  template <bool kHasKey>
  OFFTRACE_INLINE bool update(Value* target, Operand right) {
    using runtime::Operation;
    if (target == nullptr) [[unlikely]]
      return false;
    const Operation operation = pc->operation();
    if (operation == Operation::Add)
      return combine<kHasKey>(*target, Operation::Add, (*this)[right]);
    if (is_step(operation))
      return step<kHasKey>(*target, operation == Operation::Increment ? 1 : -1);
    return combine<kHasKey>(*target, operation, (*this)[right]);
  }

  OFFTRACE_INLINE bool prepare(Value callee, Value context) {
    (&slot(pc->result))[bytecode::kContextSlot].initialize(std::move(context));
    return give(std::move(callee));
  }

  VictimCache& victims_;
};

}  // namespace offtrace::interp
