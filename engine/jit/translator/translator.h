// Translates recorded steps one by one. Its methods are spread over this folder by subject.
//
// A method for an opcode says whether it handled the step. If it did not, it has changed no slot,
// and the step becomes a call of the interpreter's general case. Within a step every guard comes
// before any change, because a guard's exit runs the whole instruction again.
#pragma once

#include <unordered_map>

#include "engine/jit/helpers.h"
#include "engine/jit/translator.h"
#include "engine/jit/translator/virtual_stack.h"

namespace offtrace::jit {

using bytecode::Fetch;
using bytecode::Instruction;
using bytecode::Opcode;
using bytecode::Operand;
using runtime::Operation;

class Translator {
 public:
  Translator(Compilation& compilation, const interp::Machine& machine, const TraceStart& start);

  Trace translate(const Recording& recording, const Anchor* link, bool peel);

 private:
  // A value in hand. An owned one has a count that must go into a slot or a cell, or be dropped.
  struct Held {
    Ref value = Ref::None;
    bool is_owned = false;
  };

  // steps.cpp
  void count_run();
  void translate_steps(const Recording& recording);
  bool translate_inline(const Step& step);
  void call_purely(const Step& step);
  void call_interpreter(const Step& step);
  void branch(const Step& step, Ref jumps);
  Ref call_helper(Helper helper, Type type, Ref a, Ref b = Ref::None, Ref c = Ref::None);

  // operands.cpp
  int slot_of(Operand operand) const {
    return stack_.top().base + static_cast<int>(operand.index());
  }
  Ref slot_value(Operand operand, const Seen& seen);
  Ref value(Operand operand, const Seen& seen);
  Ref cell_value(Cell cell, const Seen& seen);
  static Cell cell_behind(Ref reference);
  Cell cell_at(Ref address) const;
  Ref address_of(Cell cell);
  bool owns(Operand operand) const;
  Held take(Operand operand, Ref value);
  Held own(Held held);
  void drop(Held held);
  void give(int slot, Held held);
  bool finish(const Step& step, Held result);

  // variables.cpp
  bool copy(const Step& step);
  bool assign_variable(const Step& step);
  bool update_variable(const Step& step);
  bool take_reference(const Step& step);
  bool bind_variable(const Step& step);
  bool lasting_reference(const Step& step);
  Ref prepare_to_replace(int slot, const Seen& seen);
  void replace(int slot, Ref old, Held value, Operand result = {});
  static bool can_assign(const Seen& target, const Seen& source, const runtime::Property* property);
  bool assign_cell(const Step& step, Cell cell, const Seen& target, Operand source, Ref value);
  static bool can_update(const Step& step, const Seen& target, const Seen& right,
                         const runtime::Property* property);
  bool update_cell(const Step& step, Cell cell, const Seen& target, Ref right,
                   const Seen& seen_right);
  Cell unconstrained_cell(Ref reference);
  Cell writable_cell(Cell cell, const Seen& seen);
  Ref append_text(Cell cell, Ref right);

  // arithmetic.cpp
  static Type arithmetic_result(Operation operation, const Seen& left, const Seen& right);
  Ref arithmetic(Operation operation, Ref left, Ref right, const Seen& seen_left,
                 const Seen& seen_right);
  Ref integer_arithmetic(Operation operation, Ref left, Ref right, bool gives_int);
  void guard_divisor(Ref divisor);
  Ref as_number(Ref value);
  Ref as_float(Ref value);
  Ref truth(Ref value);
  bool binary(const Step& step);
  bool power(const Step& step);
  static bool can_raise(const Step& step, const Seen& base, const Seen& exponent);
  Ref raise(Ref base, Ref exponent, const Seen& seen_exponent);
  bool comparison(const Step& step);
  bool compare_with_empty(const Step& step);
  bool conversion(const Step& step);
  bool test_and_jump(const Step& step);

  // choices.cpp
  bool choose(const Step& step);

  // elements.cpp
  Ref array_field(Ref array, int offset);
  Cell entry_at(Ref array, Ref position, int size_log2);
  Cell packed_element(Ref array, Ref index);
  Cell bucket_at(Ref array, Ref position);
  Ref bucket_field(Cell bucket, Type type, int offset);
  Ref search(Ref array, Ref key);
  std::optional<Cell> find_element(const Step& step, Ref array, Ref key);
  bool read_element(const Step& step);
  bool change_element(const Step& step);
  bool unset_element(const Step& step);
  Ref own_array(const Step& step, Ref array);
  Ref separate(const Step& step);
  void guard_unshared(Ref container);
  void guard_packed(Ref array, bool expected = true);
  void set_packed_size(Ref array, Ref size);
  Cell append_element(Ref array);
  bool fill_new_element(const Step& step, Ref array, Ref key, Ref value);
  bool new_array(const Step& step);
  bool add_element(const Step& step);
  bool fill_element(const Step& step);

  // iteration.cpp
  bool start_iteration(const Step& step);
  bool iterate(const Step& step);
  bool iterate_table(const Step& step, Ref array, Ref position);

  // strings.cpp
  Ref string_length(Ref string);
  Ref string_byte(Ref string, Ref index);
  Ref character(Ref byte);
  Ref only_byte(Ref string);
  bool read_character(const Step& step);
  bool assign_character(const Step& step);
  bool concatenate(const Step& step);

  // objects.cpp
  Ref class_of(Ref object);
  void guard_class(Ref object, const runtime::Class* cls);
  Ref called_class(const Seen& context);
  Ref known_class(Operand operand, const Seen& seen);
  static Cell object_slot(Ref object, std::uint32_t slot);
  static bool can_fit(const runtime::TypeHint& hint, const Seen& seen);
  Ref fit(const runtime::TypeHint& hint, Ref value, const Seen& seen);
  bool access_property(const Step& step);
  bool find_class(const Step& step);
  bool constant_lookup(const Step& step);
  bool instance_of(const Step& step);
  bool new_object(const Step& step);
  bool clone_object(const Step& step);
  bool make_closure(const Step& step);
  bool capture(const Step& step);

  // calls.cpp
  void guard_callee(Ref callee, const runtime::Callable* expected);
  bool prepare_call(const Step& step);
  bool prepare_static_call(const Step& step);
  bool send(const Step& step);
  bool call(const Step& step);
  void fill_frame(const Step& step);
  void enter_with_surplus(const Step& step);
  bool check_argument(const Step& step);
  bool check_result(const Step& step);
  bool jump_if_given(const Step& step);
  Held leave_frame(const Step& step, const Instruction* call_site);
  void return_to_native_code(const Step& step, const Anchor& link);
  bool return_from_frame(const Step& step);

  // intrinsics.cpp
  bool intrinsic(const Step& step);
  bool lend_arguments(const Step& step);
  Ref argument(const Step& step, int index);
  Held take_argument(const Step& step, std::uint32_t index);
  Ref builtin_value(const Step& step);
  Ref extreme(const Step& step, bool is_greatest);
  Held substring(const Step& step);
  Held change_stack(const Step& step);

  Compilation& compilation_;
  const interp::Machine& machine_;
  const Exit* parent_;
  Builder ir_;
  VirtualStack stack_;
  std::unordered_map<Ref, Cell> places_;  // what the addresses made in this trace point to
  std::unordered_map<Ref, Ref> bytes_;    // of the one-byte strings made in this trace
  int checked_stack_end_ = 0;
};

}  // namespace offtrace::jit
