// Shortcuts for the elements of arrays and strings, and for `foreach`.
#pragma once

#include "engine/interp/shortcuts/variables.h"
#include "engine/runtime/heap.h"

namespace offtrace::interp {

class ElementShortcuts : public VariableShortcuts {
 public:
  using VariableShortcuts::VariableShortcuts;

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

  // This also runs the next instruction, which reads an element of its result. That result
  // is never counted or stored.
  template <bool kAssigns>
  OFFTRACE_INLINE bool read_row() {
    const Value& container = (*this)[pc->a].deref();
    const Value& key = (*this)[pc->b];
    const bool is_borrowed = key.is(Type::Int) || !pc->b.is(Operand::Kind::Temporary);
    return container.is(Type::Array) && is_borrowed &&
           read_within<kAssigns>(element(*container.as_array(), key));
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
    const bool has_key = (*this)[pc->b].is_int_or_string();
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

 protected:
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

 private:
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
      return may_miss && key.is_int_or_string() && consume(holder) && consume(pc->b) &&
             give(Value::null());
    }
    if (!container.is(Type::String) || pc->fetch() != Fetch::Read || !key.is(Type::Int) ||
        key.bits() >= container.text().size()) [[unlikely]]
      return false;
    runtime::String* character = runtime::Heap::current().character(container.text()[key.bits()]);
    return consume(holder) && give(Value::share(character));
  }
};

}  // namespace offtrace::interp
