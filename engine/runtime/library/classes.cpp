// The standard classes and interfaces, which each run builds as it first needs them.
#include "engine/runtime/library/library.h"
#include "engine/runtime/library/table.h"

namespace offtrace::runtime {
namespace {

using library::Row;
using library::Table;

std::vector<Callable> parse_methods(Table table) {
  std::vector<Callable> methods;
  for (const Row& row : table) methods.push_back(library::parse_signature(row));
  return methods;
}

void add_methods(Class& cls, const std::vector<Callable>& methods) {
  for (const Callable& shared : methods) {
    Callable& method = cls.own_builtins.emplace_back(shared);
    method.scope = &cls;
    method.is_abstract = cls.kind == Class::Kind::Interface;
    cls.add_method(method.name, method);
  }
}

Value abstract_method(const BuiltinCall& call) {
  call.context.error("Cannot call abstract method {}()", call.function->qualified_name());
}

constexpr Row kStringable[] = {{"__toString(): string", abstract_method}};
constexpr Row kCountable[] = {{"count(): int", abstract_method}};

template <const auto& kRows>
void make_interface(Class& cls) {
  static const std::vector<Callable> kMethods = parse_methods(kRows);
  cls.kind = Class::Kind::Interface;
  add_methods(cls, kMethods);
}

// Only Exception and Error may implement it, so nothing can tell that it declares no methods.
void make_throwable_interface(Class& cls) {
  cls.kind = Class::Kind::Interface;
  cls.is_throwable = true;
}

void make_throwable(Class& cls) {
  const auto add = [&](const char* name, Visibility visibility, TypeHint type, Value initial) {
    cls.add_property({.name = name,
                      .visibility = visibility,
                      .type = std::move(type),
                      .initial = {std::move(initial)}});
  };
  const Value empty = Value::string("");
  add("message", Visibility::Protected, {}, empty);
  add("string", Visibility::Private, {TypeHint::kString}, empty);
  add("code", Visibility::Protected, {}, Value::integer(0));
  add("file", Visibility::Protected, {TypeHint::kString}, empty);
  add("line", Visibility::Protected, {TypeHint::kInt}, Value::integer(0));
  add("trace", Visibility::Private, {TypeHint::kArray}, Value::empty_array());
  add("previous", Visibility::Private, {TypeHint::kNull, {"Throwable"}}, Value::null());
  static const std::vector<Callable> kMethods = parse_methods(library::throwable_methods());
  add_methods(cls, kMethods);
}

void make_error_exception(Class& cls) {
  static const std::vector<Callable> kMethods = parse_methods(library::error_exception_methods());
  cls.add_property({.name = "severity",
                    .visibility = Visibility::Protected,
                    .type = {TypeHint::kInt},
                    .initial = {Value::integer(1)}});
  add_methods(cls, kMethods);
}

void make_closure(Class& cls) {
  static const std::vector<Callable> kMethods = parse_methods(library::closure_methods());
  cls.is_closure = cls.is_final = true;
  add_methods(cls, kMethods);
}

struct ClassRow {
  std::string_view name;
  std::string_view base;  // the class that it extends or the interface that it implements
  void (*add_members)(Class& cls) = nullptr;
};

constexpr ClassRow kClasses[] = {
    {"stdClass", "", [](Class& cls) { cls.allows_dynamic_properties = true; }},
    {"Closure", "", make_closure},
    {"Stringable", "", make_interface<kStringable>},
    {"Countable", "", make_interface<kCountable>},
    {"Throwable", "Stringable", make_throwable_interface},
    {"Error", "Throwable", make_throwable},
    {"TypeError", "Error"},
    {"ArgumentCountError", "TypeError"},
    {"ValueError", "Error"},
    {"ArithmeticError", "Error"},
    {"DivisionByZeroError", "ArithmeticError"},
    {"AssertionError", "Error"},
    {"UnhandledMatchError", "Error"},
    {"CompileError", "Error"},
    {"ParseError", "CompileError"},
    {"Exception", "Throwable", make_throwable},
    {"ErrorException", "Exception", make_error_exception},
    {"JsonException", "Exception"},
    {"LogicException", "Exception"},
    {"BadFunctionCallException", "LogicException"},
    {"BadMethodCallException", "BadFunctionCallException"},
    {"DomainException", "LogicException"},
    {"InvalidArgumentException", "LogicException"},
    {"LengthException", "LogicException"},
    {"OutOfRangeException", "LogicException"},
    {"RuntimeException", "Exception"},
    {"OutOfBoundsException", "RuntimeException"},
    {"OverflowException", "RuntimeException"},
    {"RangeException", "RuntimeException"},
    {"UnderflowException", "RuntimeException"},
    {"UnexpectedValueException", "RuntimeException"},
};

}  // namespace

std::unique_ptr<Class> make_builtin_class(Context& context, std::string_view name) {
  for (const ClassRow& row : kClasses) {
    if (!same_name(row.name, without_root(name))) continue;
    auto cls = std::make_unique<Class>();
    cls->name = row.name;
    cls->is_builtin = cls->initialized = true;
    if (!row.base.empty()) {
      const Class& base = *context.find_class(row.base);
      if (base.kind == Class::Kind::Interface) {
        cls->add_interface(base);
      } else {
        cls->inherit(base);
      }
    }
    if (row.add_members != nullptr) row.add_members(*cls);
    return cls;
  }
  return nullptr;
}

}  // namespace offtrace::runtime
