// Passing arguments, entering a frame, and checking the types at its edges.
#include <algorithm>

#include "engine/interp/machine.h"
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/library.h"

namespace offtrace::interp {
namespace {

using bytecode::kArgumentCountSlot;
using bytecode::kCalleeSlot;
using bytecode::kContextSlot;
using bytecode::kHeaderSlots;

// Moves the slots' values into a new list.
Value gather(Value* first, Value* end) {
  Value list = Value::adopt(Array::make(first < end ? end - first : 0));
  for (Value* slot = first; slot < end; ++slot) list.as_array()->append(std::move(*slot));
  return list;
}

std::string describe_argument(const Callable& function, std::uint32_t index) {
  const bool has_name = index < function.parameters.size() && !function.parameters[index].variadic;
  // PHP's message stops at the zero byte in an anonymous class's name.
  const bool is_cut =
      function.scope != nullptr && function.scope->name != function.scope->display_name();
  return fmt::format(
      "{}(): Argument #{}{}",
      is_cut ? std::string(function.scope->display_name()) : function.qualified_name(), index + 1,
      has_name ? " ($" + function.parameters[index].name + ")" : "");
}

}  // namespace

Value arguments_of(const Value* frame) {
  const Callable& function = callable_of(frame);
  const std::uint32_t count = argument_count_of(frame);
  std::uint32_t in_slots = count;
  const Value* rest = &frame[kArgumentCountSlot];
  if (function.builtin == nullptr) {
    const std::uint32_t fixed = function.fixed_parameters();
    in_slots = std::min(count, fixed);
    if (count > fixed && !rest->is(Type::Array)) rest = &frame[kHeaderSlots + fixed].deref();
  }
  Value result = Value::adopt(Array::make(count));
  for (std::uint32_t index = 0; index < in_slots; ++index) {
    const Value& value = frame[kHeaderSlots + index].deref();
    result.as_array()->append(value.is_defined() ? value : Value::null());
  }
  if (rest->is(Type::Array)) {
    for (const Array::Entry entry : *rest->as_array())
      result.as_array()->append(entry.value.deref());
  }
  return result;
}

Value Machine::send(const Instruction& instruction) {
  const Callable& callee = callable_in(slot(instruction.b));
  if (!callee.takes_reference(instruction.extra)) return read(instruction.a);
  if (instruction.opcode == Opcode::SendVariable) {
    return Value::share(&slot(instruction.a).make_reference());
  }
  Value value = take(instruction.a);
  if (instruction.opcode == Opcode::SendValue) {
    if (static_cast<bytecode::NotPassable>(instruction.variant) ==
        bytecode::NotPassable::PartOfValue) {
      error("Cannot use temporary expression in write context");
    }
    error("{} could not be passed by reference", describe_argument(callee, instruction.extra));
  }
  if (!value.is(Type::Reference) && instruction.a.is(Operand::Kind::Temporary)) {
    report(runtime::Level::Notice, "Only variables should be passed by reference");
  }
  value.make_reference();
  return value;
}

// Replaces the last argument, an array, with its elements. Gives the new count.
std::uint32_t Machine::spread_arguments(Value* frame, std::uint32_t count) {
  const Value list = std::move(frame[kHeaderSlots + --count]);
  stack_.require(frame + kHeaderSlots + count + list.as_array()->size());
  for (const Array::Entry entry : *list.as_array()) {
    if (callable_of(frame).takes_reference(count)) entry.value.make_reference();
    frame[kHeaderSlots + count] =
        callable_of(frame).takes_reference(count) ? entry.value : entry.value.deref();
    ++count;
  }
  return count;
}

// The checkers poison the temporaries too, so that a stray read finds nothing from earlier calls.
Slot Machine::slots_to_unset(const Function& function) const {
  return options_.checkers ? function.slot_count : function.variables_end();
}

bool Machine::enter(Value* frame, std::uint32_t count, const Instruction* call_site) {
  const Callable* callee = &callable_of(frame);
  Value* const arguments = frame + kHeaderSlots;
  if (callee->builtin == MagicCall::marker) {
    stack_.require(arguments + 2);
    arguments[1] = gather(arguments, arguments + count);
    arguments[0] = Value::string(callee->name);
    count = 2;
    callee = static_cast<const MagicCall*>(callee)->target;
    frame[kCalleeSlot] = Value::address(callee);
  }
  mark_call(frame, call_site, count);
  if (callee->builtin != nullptr) {
    cursor.frame = frame;
    return false;
  }
  const auto& function = static_cast<const Function&>(*callee);
  stack_.require(frame + function.slot_count);
  const Slot end = slots_to_unset(function);
  for (Slot slot = kHeaderSlots + count; slot < end; ++slot) frame[slot].initialize({});
  if (count > function.parameters.size() || function.is_variadic()) collect_surplus(frame, count);
  cursor = {frame, function.code.data()};
  return true;
}

// Arguments without a parameter of their own are lying where the variables belong.
void Machine::collect_surplus(Value* frame, std::uint32_t count) {
  const Callable& function = callable_of(frame);
  Value* first = frame + kHeaderSlots + function.fixed_parameters();
  Value surplus = gather(first, frame + kHeaderSlots + count);
  if (function.is_variadic()) *first = surplus;
  // They stay what was passed, whatever becomes of a variadic parameter.
  if (surplus.as_array()->size() > 0) frame[kArgumentCountSlot] = std::move(surplus);
}

// Null for a builtin's callback. But PHP compiles call_user_func() to a call like any other, and an
// instruction that runs a handler or a magic method counts as its caller.
const Instruction* Machine::apparent_call_site() const {
  if (const Instruction* site = call_site_of(cursor.frame)) return site;
  const Cursor native = native_callers_.empty() ? Cursor() : native_callers_.back();
  if (native.frame == nullptr) return nullptr;
  const Callable& caller = callable_of(native.frame);
  if (caller.builtin == nullptr) return native.pc;
  return leaves_no_trace(native.frame) && caller.name.starts_with("call_user_func")
             ? call_site_of(native.frame)
             : nullptr;
}

bool Machine::caller_is_strict() const {
  return program_.strict_types && apparent_call_site() != nullptr;
}

// Runs the builtin whose frame the cursor is in. If it throws, the frame is left for unwinding.
[[gnu::always_inline]] inline Value Machine::run_builtin(const Instruction* site, bool is_strict) {
  Value* const frame = cursor.frame;
  const std::span<Value> arguments(frame + kHeaderSlots, frame[kArgumentCountSlot].as_int());
  const bool is_direct = site != nullptr && site->opcode == Opcode::Call &&
                         (site->variant & (bytecode::kIsDynamic | bytecode::kSpreadsLast)) == 0;
  const bool takes_operands = is_direct && (site->variant & bytecode::kTakesOperands) != 0;
  Value result = runtime::call_builtin(
      {*this, arguments, frame[kContextSlot], is_direct, takes_operands, &callable_of(frame)},
      is_strict);
  release_slots(frame + kContextSlot, frame + kContextSlot + 1);  // no closure is of a builtin
  release_slots(arguments.data(), arguments.data() + arguments.size());
  return result;
}

Value Machine::call_builtin(const Instruction& instruction) {
  Value* const caller = cursor.frame;
  Value* const frame = caller + instruction.a.index();
  const bool spreads = (instruction.variant & bytecode::kSpreadsLast) != 0;
  const std::uint32_t count =
      spreads ? spread_arguments(frame, instruction.extra) : instruction.extra;
  mark_call(frame, &instruction, count);
  cursor.frame = frame;
  Value result = run_builtin(&instruction, program_.strict_types);
  cursor.frame = caller;
  cursor.pc = &instruction;
  return result;
}

// Gives a reference if the function returns one.
Value Machine::call_function(Callee callee, std::span<const Value> arguments) {
  const Nesting nesting(*this);
  const Callable& function = callable_in(callee.function);
  for (std::uint32_t index = 0; index < arguments.size(); ++index) {
    if (function.takes_reference(index) && !arguments[index].is(Type::Reference)) {
      if (invoked_by_name_.contains(&function))
        runtime::refuse("a value for a reference, through a closure's method __invoke()");
      warn("{} must be passed by reference, value given", describe_argument(function, index));
    }
  }
  Value* frame = cursor.frame != nullptr ? end_of(cursor.frame) : end_of(stack_.begin());
  stack_.require(frame + kHeaderSlots + arguments.size());
  frame[kCalleeSlot].initialize(std::move(callee.function));
  frame[kContextSlot].initialize(std::move(callee.context));
  for (std::uint32_t index = 0; index < arguments.size(); ++index) {
    Value& passed = frame[kHeaderSlots + index];
    const bool by_reference = function.takes_reference(index);
    const bool keeps_reference = by_reference || function.builtin == MagicCall::marker;
    passed.initialize(Value(keeps_reference ? arguments[index] : arguments[index].deref()));
    if (by_reference) passed.make_reference();
  }

  const Cursor caller = cursor;
  const bool is_compiled = enter(frame, arguments.size(), nullptr);
  native_callers_.push_back(caller);
  Value result;
  if (is_compiled) {
    result = interpret();
  } else {
    try {
      // The func_ family is let through call_user_func(), though through no other callback.
      const bool is_let_through = callable_of(frame).name.starts_with("func_");
      result = run_builtin(is_let_through ? apparent_call_site() : nullptr, caller_is_strict());
    } catch (runtime::Thrown& thrown) {
      unwind(std::move(thrown.object));
    }
  }
  native_callers_.pop_back();
  cursor = caller;
  return result;
}

// Lets the main loop pass later values like this one: of the same type, or class.
void Machine::remember_fit(const Instruction& check, const runtime::TypeHint& type,
                           const Value& value) {
  if (value.is_defined() && type.admits(value.type())) {
    check.fitted |= 1U << static_cast<int>(value.type());
  } else if (!value.is(Type::Object)) {
    return;
  } else if (((type.bits & runtime::TypeHint::kCallable) == 0 ||
              value.as_object()->cls->is_closure) &&
             fits_exactly(*this, value, type, {scope()})) {
    check.cache.key = value.as_object()->cls;
  }
}

void Machine::check_argument(std::uint32_t index) {
  const Function& function = function_of(cursor.frame);
  const runtime::Parameter& parameter = function.parameters[index];
  const auto check = [&](Value& argument, std::uint32_t position) {
    Value value = argument.deref();
    const bool is_typed_reference =
        argument.is(Type::Reference) && argument.as_reference()->constraints != nullptr;
    const runtime::TypeScope types{function.scope, called_class_of(cursor.frame)};
    if (is_typed_reference ? fits_exactly(*this, value, parameter.type, types)
                           : coerce(*this, value, parameter.type, caller_is_strict(), types)) {
      argument.deref() = std::move(value);
      return;
    }
    const Instruction* site = apparent_call_site();
    type_error(
        "{} must be of type {}, {} given{}", describe_argument(function, position),
        parameter.type.to_string(types), value_name(value),
        site != nullptr ? fmt::format(", called in {} on line {}", program_.path, site->line) : "");
  };
  Value& argument = cursor.frame[kHeaderSlots + index];
  if (!parameter.variadic) {
    remember_fit(*cursor.pc, parameter.type, argument.deref());
    return check(argument, index);
  }
  Value& passed = cursor.frame[kArgumentCountSlot];
  const auto fits = [&](const Value& value) { return parameter.type.admits(value.type()); };
  if (!passed.is(Type::Array) || std::ranges::all_of(passed.as_array()->packed_values(), fits))
    return;
  passed = Value::integer(argument_count_of(cursor.frame));  // so both get the conversions
  for (const Array::Entry entry : argument.mutable_array()) check(entry.value, index++);
  passed = argument;
}

// PHP receives one parameter after another, so it checks those that were given before it misses
// one. Each check runs at its own instruction, whose line goes into warnings and stack traces.
void Machine::raise_too_few_arguments() {
  const Function& function = function_of(cursor.frame);
  const std::uint32_t count = argument_count_of(cursor.frame);
  for (const Instruction& check : function.code) {
    if (check.opcode != Opcode::CheckArgument || check.extra >= count) continue;
    cursor.pc = &check;
    check_argument(check.extra);
  }
  const Instruction* site = apparent_call_site();
  const Value exception = make_throwable(
      "ArgumentCountError",
      fmt::format(
          "Too few arguments to function {}(), {} passed{} and {} {} expected",
          function.qualified_name(), count,
          site != nullptr ? fmt::format(" in {} on line {}", program_.path, site->line) : "",
          function.required == function.fixed_parameters() ? "exactly" : "at least",
          function.required));
  // The missing parameter may have no instruction to take a line from.
  exception.as_object()->slots()[runtime::kThrowableLine] =
      Value::integer(function.parameter_lines[count]);
  throw runtime::Thrown{exception};
}

Value Machine::check_result(const Instruction& instruction) {
  const Function& function = function_of(cursor.frame);
  if (static_cast<bytecode::ResultCheck>(instruction.extra) == bytecode::ResultCheck::Reference) {
    Value result = take(instruction.a);
    if (!result.is(Type::Reference)) {
      report(runtime::Level::Notice, "Only variable references should be returned by reference");
    }
    result.make_reference();
    return result;
  }
  if (function.return_type.bits == runtime::TypeHint::kNever) {
    type_error("{}(): never-returning {} must not implicitly return", function.qualified_name(),
               function.scope != nullptr ? "method" : "function");
  }
  const bool is_unset =
      instruction.a.is(Operand::Kind::Variable) && !slot(instruction.a).is_defined();
  Value result = take(instruction.a);
  if (!function.returns_reference) remember_fit(instruction, function.return_type, result);
  if (result.is_defined() &&
      coerce(*this, result.deref(), function.return_type, program_.strict_types,
             {function.scope, called_class_of(cursor.frame)})) {
    // PHP reads the variable once to check it, and once to return it.
    if (is_unset && function.return_type.bits != runtime::TypeHint::kMixed)
      return take(instruction.a);
    return result;
  }
  type_error("{}(): Return value must be of type {}, {} returned", function.qualified_name(),
             function.return_type.to_string({function.scope, called_class_of(cursor.frame)}),
             result.is_defined() ? value_name(result.deref()) : "none");
}

}  // namespace offtrace::interp
