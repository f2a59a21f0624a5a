// The methods of Closure.
#include "engine/runtime/conversions.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/library/table.h"

namespace offtrace::runtime::library {
namespace {

const Callable& function_of(const Value& closure) {
  return *closure.as_object()->slots()[kClosureFunction].as_address<const Callable>();
}

// `first` is the index of the argument that gives the new $this. The scope may follow it.
Value bind(const BuiltinCall& call, const Value& closure, std::size_t first) {
  const Class* scope = function_of(closure).scope;
  if (call.has(first + 1)) {
    const Value& named = call[first + 1];
    if (!named.is(Type::String)) {
      scope = named.is_set() ? named.as_object()->cls : nullptr;
    } else if (named.text() != "static") {
      scope = call.context.find_class(named.text());
      if (scope == nullptr) {
        call.context.warn("Class \"{}\" not found", named.text());
        return Value::null();
      }
    }
  }
  return call.context.rebind_closure(*closure.as_object(), call[first], scope);
}

// Unlike a lasting copy, this one shares the closure's static variables.
Value call_bound(const BuiltinCall& call) {
  const Object& original = *call.self.as_object();
  Value bound = call.context.rebind_closure(original, call[0], call[0].as_object()->cls);
  if (!bound.is_set()) return bound;
  // PHP makes no object for it, so it takes no number.
  Heap::current().strike(std::exchange(bound.as_object()->id, 0));
  const std::span<Value> own = original.slots().subspan(kClosureVariables);
  const std::span<Value> lent = bound.as_object()->slots().subspan(kClosureVariables);
  std::copy(own.begin(), own.end(), lent.begin());
  Value result = call.context.call(bound, call.arguments.subspan(1));
  std::copy(lent.begin(), lent.end(), own.begin());
  return result;
}

Value from_callable(const BuiltinCall& call) {
  const std::string problem = call.context.why_not_callable(call[0]);
  if (problem.empty()) return call.context.closure_from(call[0]);
  call.context.type_error("Failed to create closure from callable: {}", problem);
}

constexpr Row kClosureRows[] = {
    {"private __construct()",
     [](const BuiltinCall& call) -> Value {
       call.context.error("Instantiation of class Closure is not allowed");
     }},
    {"static bind(Closure $closure, ?object $newThis, object|string|null $newScope = 'static')",
     [](const BuiltinCall& call) { return bind(call, call[0], 1); }},
    {"bindTo(?object $newThis, object|string|null $newScope = 'static')",
     [](const BuiltinCall& call) { return bind(call, call.self, 0); }},
    {"call(object $newThis, mixed ...$args)", call_bound},
    {"static fromCallable($callback)", from_callable},
    {"static getCurrent()",
     [](const BuiltinCall& /*call*/) -> Value { refuse("Closure::getCurrent()"); }},
};

}  // namespace

Table closure_methods() {
  return kClosureRows;
}

}  // namespace offtrace::runtime::library
