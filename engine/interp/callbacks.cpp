// Calls of PHP code from builtins and operators.
#include <algorithm>

#include "engine/interp/machine.h"

namespace offtrace::interp {

Value Machine::call(const Value& callable, std::span<const Value> arguments) {
  std::string problem;
  Callee callee = find_callback(callable, problem);
  if (!problem.empty()) runtime::refuse("a callback that is no longer valid where it is called");
  return call_function(std::move(callee), arguments).deref();
}

Value Machine::call_method(const Value& object, const Callable& method,
                           std::span<const Value> arguments) {
  return call_function({Value::address(&method), object}, arguments).deref();
}

// Only a closure is sure to mean the same function at each call.
Machine::Callback Machine::prepare_callback(const Value& callable, std::size_t arguments) {
  if (!callable.is(Type::Object) || !callable.as_object()->cls->is_closure) return {callable};
  const auto& function = static_cast<const Function&>(callable_in(callable));
  const auto is_special = [](const runtime::Parameter& parameter) {
    return parameter.by_reference || parameter.variadic;
  };
  Value* const frame = end_of(cursor.frame);
  if (function.returns_reference || function.parameters.size() != arguments ||
      std::ranges::any_of(function.parameters, is_special) ||
      frame + function.slot_count > stack_.limit())
    return {callable};
  return {callable, &function, frame, frame + slots_to_unset(function)};
}

// Runs the function at whose Enter the cursor is, which has all its arguments. If it has a trace,
// that may well return without the main loop ever starting.
[[gnu::always_inline]] inline Value Machine::run_entry(const Instruction& entry) {
  if (options_.hook == nullptr || entry.countdown > 0 || steps_left <= 0) return interpret();
  --steps_left;
  --entry.countdown;
  cursor.pc = &entry + 1;
  Value outcome = options_.hook->on_hot(*this, entry);
  if (cursor.frame != nullptr) [[unlikely]] {
    if (outcome.is_defined()) unwind(std::move(outcome));
    outcome = interpret();
  }
  return outcome;
}

// What call() comes to for a closure that takes just these arguments, by value.
Value Machine::call_back(const Callback& callback, std::span<const Value> arguments) {
  if (callback.function == nullptr) return call(callback.callable, arguments);
  const Nesting nesting(*this);
  Object* const closure = callback.callable.as_object();
  Value* const frame = callback.frame;
  frame[bytecode::kCalleeSlot].initialize(Value::share(closure));
  frame[bytecode::kContextSlot].initialize(Value(closure->slots()[runtime::kClosureContext]));
  Value* slot = frame + bytecode::kHeaderSlots;
  for (const Value& argument : arguments) (slot++)->initialize(Value(argument.deref()));
  for (; slot < callback.unset_end; ++slot) slot->initialize({});
  mark_call(frame, nullptr, arguments.size());

  const Instruction* const entry = static_cast<const Function*>(callback.function)->code.data();
  Value* const caller = std::exchange(cursor.frame, frame);
  const Instruction* const site = std::exchange(cursor.pc, entry);
  native_callers_.push_back({caller, site});
  Value result = run_entry(*entry);
  native_callers_.pop_back();
  cursor.frame = caller;
  cursor.pc = site;
  return result;
}

}  // namespace offtrace::interp
