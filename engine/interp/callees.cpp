// Finding what a call calls.
//
// The finders give an Undefined function when there is none, and describe the problem. PHP has two
// sets of rules and of words for this: one for `$f()`, and one for a callback given to a builtin.
#include "engine/interp/machine.h"
#include "engine/runtime/conversions.h"

namespace offtrace::interp {
namespace {

using runtime::Magic;
using runtime::Visibility;

// Protected access is judged by the first ancestor that has the method.
const Class* root_of(const Callable& method, std::string_view name) {
  const Class* root = method.scope;
  if (method.visibility == Visibility::Private) return root;
  for (const Class* ancestor = root->parent; ancestor != nullptr; ancestor = ancestor->parent) {
    const Callable* inherited = ancestor->find_method(name);
    if (inherited != nullptr && inherited->visibility != Visibility::Private)
      root = inherited->scope;
  }
  return root;
}

std::string describe_failure(const Class& cls, std::string_view name, const Callable* method,
                             const Class* scope) {
  if (method == nullptr) {
    return fmt::format("Call to undefined method {}::{}()", cls.display_name(), name);
  }
  return fmt::format("Call to {} method {}::{}() from {}", name_of(method->visibility),
                     method->scope->display_name(), name, describe_scope(scope));
}

std::string describe_bad_callback(const Class& cls, std::string_view name, bool has_object) {
  const Callable* method = cls.find_method(name);
  if (method == nullptr) {
    return fmt::format(R"(class {} does not have a method "{}")", cls.display_name(), name);
  }
  const std::string full_name = fmt::format("{}::{}()", cls.display_name(), method->name);
  if (method->is_abstract) return "cannot call abstract method " + full_name;
  if (!method->is_static && !has_object) {
    return fmt::format("non-static method {} cannot be called statically", full_name);
  }
  return fmt::format("cannot access {} method {}::{}()", name_of(method->visibility),
                     cls.display_name(), name);
}

// What is wrong with an array as a pair of a class or an object, and a name. Else empty.
std::string pair_problem(const Array& pair, std::string_view noun) {
  const Value* holder = pair.find(0);
  const Value* name = pair.find(1);
  if (pair.size() != 2) return fmt::format("Array callback must have exactly two {}", noun);
  if (holder == nullptr || name == nullptr) return "Array callback has to contain indices 0 and 1";
  if (!holder->deref().is(Type::Object) && !holder->deref().is(Type::String)) {
    return "First array member is not a valid class name or object";
  }
  return name->deref().is(Type::String) ? "" : "Second array member is not a valid method";
}

// The class whose relatives may call a protected constructor.
const Class* root_of_constructor(const Callable& constructor) {
  const Class* root = constructor.scope;
  for (const Class* ancestor = root->parent; ancestor != nullptr; ancestor = ancestor->parent) {
    const Callable* inherited = ancestor->magic(Magic::Construct);
    if (inherited != nullptr && inherited->is_abstract) root = inherited->scope;
  }
  return root;
}

// A static method gets the class, and any other the object.
Callee on_object(const Callable& method, const Value& object) {
  return {Value::address(&method),
          method.is_static ? Value::address(object.as_object()->cls) : object};
}

}  // namespace

const Callable& empty_constructor() {
  static const Callable kEmpty = {
      .name = "__construct",
      .parameters = {{.name = "ignored", .variadic = true}},
      .builtin = [](const runtime::BuiltinCall&) { return Value::null(); }};
  return kEmpty;
}

std::string describe_scope(const Class* scope) {
  return scope == nullptr ? "global scope" : fmt::format("scope {}", scope->display_name());
}

bool Machine::can_call(const Callable& method, std::string_view name, const Class* scope) {
  return method.visibility == Visibility::Public ||
         is_accessible(method.visibility, root_of(method, name), scope);
}

Value MagicCall::marker(const runtime::BuiltinCall&) {
  runtime::fail_check("a call of __call was run as a builtin");
}

Value Machine::magic_call(const Callable& target, std::string_view name) {
  MagicCall& call = magic_calls_[{&target, std::string(name)}];
  call.name = runtime::as_shown(name);
  call.builtin = MagicCall::marker;
  call.target = &target;
  return Value::address(&call);
}

Callee Machine::find_method(const Value& object, std::string_view name, std::string& problem) {
  const Class& cls = *object.as_object()->cls;
  if (cls.is_closure && runtime::same_name(name, "__invoke")) {
    // PHP calls it from a frame of its own, which makes types weak, and shows in a trace.
    if (program_.strict_types) runtime::refuse("a closure's method __invoke() under strict_types");
    invoked_by_name_.insert(&callable_in(object));
    return find_callee(object, problem);
  }
  const Class* from = caller().scope;
  // A class's own private method hides whatever a descendant declares under the same name.
  if (from != nullptr && from != &cls && cls.is_a(*from)) {
    const Callable* own = from->find_method(name);
    if (own != nullptr && own->scope == from && own->visibility == Visibility::Private) {
      return on_object(*own, object);
    }
  }
  const Callable* method = cls.find_method(name);
  if (method != nullptr && can_call(*method, name, from)) return on_object(*method, object);
  if (const Callable* fallback = cls.magic(Magic::Call))
    return {magic_call(*fallback, name), object};
  problem = describe_failure(cls, name, method, from);
  return {};
}

Callee Machine::find_static_method(const Class& cls, std::string_view name, bool forwards,
                                   std::string& problem) {
  const Value* frame = nearest_php_code().frame;
  const Value self = frame != nullptr ? frame[bytecode::kContextSlot] : Value::null();
  const bool has_this = self.is(Type::Object) && self.as_object()->cls->is_a(cls);
  const Value called = Value::address(forwards && frame != nullptr ? called_class_of(frame) : &cls);
  const Class* from = caller().scope;
  const Callable* method = cls.find_method(name);
  if (cls.kind == Class::Kind::Trait) runtime::refuse("a trait's static method, called directly");
  if (method == nullptr && runtime::same_name(name, "__construct")) {
    problem = "Cannot call constructor";
  } else if (method != nullptr && method == cls.magic(Magic::Construct) && self.is(Type::Object) &&
             method->visibility == Visibility::Private && self.as_object()->cls != method->scope) {
    problem = fmt::format("Cannot call private {}::__construct()", cls.display_name());
  } else if (method == nullptr ||
             (method != cls.magic(Magic::Construct) && !can_call(*method, name, from))) {
    if (has_this && cls.magic(Magic::Call) != nullptr) {
      return {magic_call(*self.as_object()->cls->magic(Magic::Call), name), self};
    }
    if (const Callable* fallback = cls.magic(Magic::CallStatic)) {
      return {magic_call(*fallback, name), called};
    }
    problem = describe_failure(cls, name, method, from);
  } else if (method->is_abstract) {
    problem = fmt::format("Cannot call abstract method {}()", method->qualified_name());
  } else if (method->is_static || has_this) {
    return {Value::address(method), method->is_static ? called : self};
  } else {
    problem =
        fmt::format("Non-static method {}() cannot be called statically", method->qualified_name());
  }
  return {};
}

Callee Machine::find_callee(const Value& callable, std::string& problem) {
  const auto in_class = [&](std::string_view class_name, std::string_view name) {
    const Class* cls = find_class(class_name);
    if (cls == nullptr) {
      problem = fmt::format("Class \"{}\" not found", class_name);
      return Callee();
    }
    Callee callee = find_static_method(*cls, name, false, problem);
    if (!callee.context.is(Type::Object)) return callee;
    const Callable& method = callable_in(callee.function);  // which gets no $this this way
    problem =
        fmt::format("Non-static method {}::{}() cannot be called statically",
                    (method.scope != nullptr ? method.scope : cls)->display_name(), method.name);
    return Callee();
  };
  if (callable.is(Type::Object)) {
    const Object& object = *callable.as_object();
    if (object.cls->is_closure) return {callable, object.slots()[runtime::kClosureContext]};
    if (const Callable* invoke = object.cls->magic(Magic::Invoke))
      return on_object(*invoke, callable);
    problem = fmt::format("Object of type {} is not callable", type_name(callable));
  } else if (callable.is(Type::String)) {
    const std::string_view name = callable.text();
    if (const std::size_t split = name.rfind("::"); split != std::string_view::npos) {
      return in_class(name.substr(0, split), name.substr(split + 2));
    }
    if (const Callable* function = find_function(name)) return {Value::address(function)};
    problem = fmt::format("Call to undefined function {}()", runtime::as_shown(name));
  } else if (callable.is(Type::Array)) {
    problem = pair_problem(*callable.as_array(), "elements");
    if (!problem.empty()) return {};
    const Value& holder = callable.as_array()->find(0)->deref();
    const std::string_view name = callable.as_array()->find(1)->deref().text();
    return holder.is(Type::Object) ? find_method(holder, name, problem)
                                   : in_class(holder.text(), name);
  } else {
    problem = fmt::format("Value of type {} is not callable", type_name(callable));
  }
  return {};
}

Callee Machine::find_method_callback(const Value& holder, std::string_view name,
                                     std::string& problem) {
  if (name.find("::") != std::string_view::npos) {
    runtime::refuse("a callback whose method names another class");
  }
  if (holder.is(Type::Object)) {
    Callee callee = find_method(holder, name, problem);
    if (!problem.empty()) problem = describe_bad_callback(*holder.as_object()->cls, name, true);
    return callee;
  }
  const Caller from = caller();
  const Class* cls = classes_.find_relative(holder.text(), from);
  const bool is_relative = ClassTable::is_relative(holder.text());
  if (cls == nullptr) {
    const std::string_view why =
        from.scope == nullptr ? "no class scope is active" : "current class scope has no parent";
    problem = is_relative ? fmt::format(R"(cannot access "{}" when {})",
                                        runtime::lowercase(holder.text()), why)
                          : fmt::format(R"(class "{}" not found)", holder.text());
    return {};
  }
  if (is_relative) runtime::refuse("self, parent or static in a callback");
  const Value* frame = nearest_php_code().frame;
  const bool has_this = from.scope != nullptr && from.scope->is_a(*cls) &&
                        frame[bytecode::kContextSlot].is(Type::Object);
  Callee callee = find_static_method(*cls, name, has_this, problem);
  if (!problem.empty()) problem = describe_bad_callback(*cls, name, has_this);
  return callee;
}

Callee Machine::find_callback(const Value& callable, std::string& problem) {
  if (callable.is(Type::Array)) {
    const Array& pair = *callable.as_array();
    problem = runtime::lowercase(pair_problem(pair, "members"));
    if (!problem.empty()) return {};
    return find_method_callback(pair.find(0)->deref(), pair.find(1)->deref().text(), problem);
  }
  const std::string_view name = callable.is(Type::String) ? callable.text() : "";
  const std::size_t split = name.rfind("::");
  if (split == 0) {
    problem = "invalid function name";
    return {};
  }
  if (split != std::string_view::npos) {
    return find_method_callback(Value::string(name.substr(0, split)), name.substr(split + 2),
                                problem);
  }
  Callee callee = find_callee(callable, problem);
  if (problem.empty()) return callee;
  problem = callable.is(Type::String)
                ? fmt::format(R"(function "{}" not found or invalid function name)", name)
                : "no array or string given";
  return {};
}

std::string Machine::why_not_callable(const Value& value) {
  std::string problem;
  find_callback(value, problem);
  return problem;
}

Callee Machine::find_constructor(const Value& object) {
  const Callable* constructor = object.as_object()->cls->magic(Magic::Construct);
  if (constructor == nullptr) return {Value::address(&empty_constructor())};
  const bool is_private = constructor->visibility == Visibility::Private;
  if (!is_accessible(constructor->visibility,
                     is_private ? constructor->scope : root_of_constructor(*constructor),
                     scope())) {
    error("Call to {} {}() from {}", name_of(constructor->visibility),
          constructor->qualified_name(), describe_scope(scope()));
  }
  return on_object(*constructor, object);
}

void Machine::prepare_call(const Instruction& instruction) {
  const Value name = read(instruction.b);
  if (name.is_defined() && !name.is(Type::String)) error("Method name must be a string");
  const Value subject = read(instruction.a);
  std::string problem;
  Callee callee;
  switch (instruction.opcode) {
    case Opcode::PrepareFunction:
      callee = find_callee(subject, problem);
      if (!problem.empty() && instruction.extra != 0) {
        if (const Callable* global = find_function(runtime::unqualified(subject.text()))) {
          callee = {Value::address(global)};
          problem.clear();
        }
      }
      if (problem.empty()) instruction.cache.value = &callable_in(callee.function);
      break;
    case Opcode::PrepareMethod: {
      if (!subject.is(Type::Object)) {
        error("Call to a member function {}() on {}", name.text(), value_name(subject));
      }
      const Class* cls = subject.as_object()->cls;
      if (instruction.cache.key == cls) {
        callee = on_object(*static_cast<const Callable*>(instruction.cache.value), subject);
        break;
      }
      callee = find_method(subject, name.text(), problem);
      if (callee.function.is(Type::Address) && instruction.b.is(Operand::Kind::Constant)) {
        instruction.cache = {cls, &callable_in(callee.function)};
      }
      break;
    }
    case Opcode::PrepareStatic:
      callee = find_static_method(*subject.as_address<const Class>(), name.text(),
                                  instruction.extra != 0, problem);
      if (problem.empty() && instruction.b.is(Operand::Kind::Constant) &&
          callable_in(callee.function).is_static) {
        instruction.cache = {subject.as_address<const Class>(), &callable_in(callee.function)};
      }
      break;
    case Opcode::PrepareConstructor:
      callee = find_constructor(subject);
      if (callee.context.is(Type::Object)) {
        instruction.cache = {subject.as_object()->cls, &callable_in(callee.function)};
      }
      break;
    default: callee = find_callee(subject, problem); break;
  }
  if (!problem.empty()) error("{}", problem);
  Value* frame = &slot(instruction.result);
  frame[bytecode::kCalleeSlot].initialize(std::move(callee.function));
  frame[bytecode::kContextSlot].initialize(std::move(callee.context));
}

}  // namespace offtrace::interp
