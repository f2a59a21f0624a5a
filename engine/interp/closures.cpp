// Making closures, binding them, and describing them.
//
// A closure that was made from a named function or method points to that very function, and so
// shares its static variables.
#include "engine/interp/machine.h"

namespace offtrace::interp {
namespace {

using runtime::kClosureContext;
using runtime::kClosureFunction;
using runtime::kClosureVariables;

const Function& function_in(const Object& closure) {
  return *closure.slots()[kClosureFunction].as_address<const Function>();
}

// Empty if the closure can have this object and scope.
std::string binding_problem(const Object& closure, const Value& self, const Class* scope) {
  const Function& function = function_in(closure);
  const bool is_method = !function.is_closure && function.scope != nullptr;
  if (self.is(Type::Object)) {
    const Class& cls = *self.as_object()->cls;
    if (function.is_static) return "bind an instance to a static closure";
    if (is_method && !cls.is_a(*function.scope)) {
      return fmt::format("bind method {}() to object of class {}", function.qualified_name(),
                         cls.display_name());
    }
  } else if (is_method && !function.is_static) {
    return "unbind $this of method";
  } else if (function.uses_this && closure.slots()[kClosureContext].is(Type::Object)) {
    return "unbind $this of closure using $this";
  }
  if (scope == function.scope) return "";
  if (scope != nullptr && scope->is_builtin) {
    return "bind closure to scope of internal class " + scope->name;
  }
  if (function.is_closure) return "";
  return fmt::format("rebind scope of closure created from {}", is_method ? "method" : "function");
}

Value variables_of(const Object& closure) {
  const Function& function = function_in(closure);
  Value variables = Value::empty_array();
  const Value* slot = &closure.slots()[kClosureFunction] + kClosureVariables;
  for (const std::string& name : function.captures) {
    if (slot->is_defined()) variables.as_array()->at_name(name) = slot->for_copy();
    ++slot;
  }
  if (!function.is_closure) slot = function.static_values.data();
  for (const std::string& name : function.statics) {
    if (!slot->is_defined())
      runtime::refuse("dumping a closure before its static variables are set");
    variables.as_array()->at_name(name) = (slot++)->for_copy();
  }
  return variables;
}

Value parameters_of(const Function& function) {
  Value parameters = Value::empty_array();
  std::uint32_t index = 0;
  for (const runtime::Parameter& parameter : function.parameters) {
    parameters.as_array()->at_name((parameter.by_reference ? "&$" : "$") + parameter.name) =
        Value::string(index++ < function.required ? "<required>" : "<optional>");
  }
  return parameters;
}

}  // namespace

Value Machine::make_closure(const Function& function, const Value& context) {
  Value closure =
      Object::allocate(classes_.closure_class(),
                       kClosureVariables + function.captures.size() + function.statics.size());
  const std::span<Value> slots = closure.as_object()->slots();
  slots[kClosureFunction] = Value::address(&function);
  const bool drops_this = function.is_static && context.is(Type::Object);
  slots[kClosureContext] = drops_this ? Value::address(context.as_object()->cls) : context;
  return closure;
}

void Machine::capture(const Instruction& instruction) {
  Value& variable = slot(instruction.b);
  Value value;
  if (instruction.fetch() == Fetch::Write) {
    value = Value::share(&variable.make_reference());
  } else if (instruction.fetch() == Fetch::Read || variable.is_defined()) {
    value = read(instruction.b);
  }
  slot(instruction.a).as_object()->slots()[instruction.extra] = std::move(value);
}

Value Machine::closure_from(const Value& callable) {
  std::string problem;
  Callee callee = find_callback(callable, problem);
  if (callee.function.is(Type::Object)) return callee.function;
  if (callable_in(callee.function).builtin != nullptr) {
    runtime::refuse("a closure of a builtin or of __call");
  }
  Value closure = Object::allocate(classes_.closure_class(), kClosureVariables);
  closure.as_object()->slots()[kClosureFunction] = std::move(callee.function);
  closure.as_object()->slots()[kClosureContext] = std::move(callee.context);
  return closure;
}

Value Machine::rebind_closure(const Object& closure, const Value& self, const Class* scope) {
  if (const std::string problem = binding_problem(closure, self, scope); !problem.empty()) {
    warn("Cannot {}, this will be an error in PHP 9", problem);
    return Value::null();
  }
  const Function& function = function_in(closure);
  Value copy = closure.clone();
  const std::span<Value> slots = copy.as_object()->slots();
  if (function.is_closure) {
    if (scope == nullptr && self.is(Type::Object)) scope = closure.cls;
    const Function& written = function.original != nullptr ? *function.original : function;
    slots[kClosureFunction] = Value::address(&classes_.in_scope(written, scope));
  }
  slots[kClosureContext] = self.is(Type::Object) || scope == nullptr ? self : Value::address(scope);
  return copy;
}

Value Machine::describe_closure(const Object& closure) {
  const Function& function = function_in(closure);
  Value description = Value::empty_array();
  Array& fields = *description.as_array();
  if (function.is_closure) {
    fields.at_name("name") = Value::string(function.name);
    fields.at_name("file") = Value::string(program_.path);
    fields.at_name("line") = Value::integer(function.line);
  } else {
    fields.at_name("function") = Value::string(function.qualified_name());
  }
  if (Value variables = variables_of(closure); variables.as_array()->size() > 0) {
    fields.at_name("static") = std::move(variables);
  }
  if (const Value& context = closure.slots()[kClosureContext]; context.is(Type::Object)) {
    fields.at_name("this") = context;
  }
  if (!function.parameters.empty()) fields.at_name("parameter") = parameters_of(function);
  return description;
}

}  // namespace offtrace::interp
