// Compiles declared types, and knows the words that are not ordinary class names.
#include <algorithm>

#include "engine/bytecode/compiler/function_compiler.h"

namespace offtrace::bytecode {
namespace {

using runtime::fatal;
using runtime::same_name;
using runtime::TypeHint;

constexpr std::array<std::string_view, 4> kClassWords = {"", "self", "parent", "static"};

// Names that look like built-in types, and what was probably meant.
constexpr std::pair<std::string_view, std::string_view> kLookalikes[] = {
    {"integer", "int"}, {"double", "float"}, {"boolean", "bool"}, {"resource", ""}};

void warn_of_lookalike(Program& program, const Node& name) {
  for (const auto& [written, meant] : kLookalikes) {
    const bool in_namespace = was_bare_in_namespace(name);
    if ((in_namespace ? runtime::unqualified(name.text) : name.text) != written) continue;
    const std::string problem =
        meant.empty()
            ? "is not a supported builtin type and will be interpreted as a class name."
            : fmt::format(R"(will be interpreted as a class name. Did you mean "{}"?)", meant);
    program.diagnose(runtime::Level::CompileWarning,
                     fmt::format(R"("{}" {} Write "\{}"{} to suppress this warning)", written,
                                 problem, runtime::without_root(name.text),
                                 in_namespace ? R"( or import the class with "use")" : ""),
                     name.line);
  }
}

TypeHint named_type(Program& program, const Node& node, Surroundings around) {
  if (!node.is(Kind::Name)) refuse_node(node);
  check_class_source(class_source_of(node.text), around, node.line);
  const std::string_view name = runtime::without_root(node.text);
  if (name != node.text && class_source_of(name) != ClassSource::Operand) {
    fatal(fmt::format("'{}' is an invalid class name", node.text), node.line);
  }
  if (node.text.find('\\') != std::string::npos &&
      is_reserved_class_name(runtime::unqualified(name))) {
    fatal(name == runtime::unqualified(name)
              ? fmt::format("Type declaration '{}' must be unqualified", runtime::lowercase(name))
              : fmt::format(R"(Cannot use "{}" as a type name as it is reserved)", name),
          node.line);
  }
  warn_of_lookalike(program, node);
  TypeHint type;
  type.add(name);
  return type;
}

void add_alternative(TypeHint& type, const TypeHint& added, std::uint32_t line) {
  if (added.bits == TypeHint::kMixed)
    fatal("Type mixed can only be used as a standalone type", line);
  TypeHint repeated{static_cast<std::uint16_t>(type.bits & added.bits)};
  for (const std::string& name : type.classes) {
    if (!added.classes.empty() && same_name(name, added.classes.front()) && repeated.bits == 0)
      repeated.classes = added.classes;
  }
  if (repeated.is_declared()) {
    fatal(fmt::format("Duplicate type {} is redundant", repeated.to_string()), line);
  }
  if ((type.bits & TypeHint::kBool) != 0 && (added.bits & TypeHint::kBool) != 0) {
    fatal("Type contains both true and false, bool must be used instead", line);
  }
  type.bits |= added.bits;
  type.classes.insert(type.classes.end(), added.classes.begin(), added.classes.end());
}

bool names_twice(const TypeHint& type, const ClassDeclaration& cls) {
  const auto has = [&](std::string_view wanted) {
    return std::ranges::any_of(type.classes,
                               [&](const std::string& name) { return same_name(name, wanted); });
  };
  return (has("self") && has(cls.name)) || (has("parent") && has(cls.parent));
}

void check_combination(const TypeHint& type, const Node& node) {
  const std::uint32_t line = node.line;
  const auto iterables = std::ranges::count_if(
      node.children, [](const Node& part) { return same_name(part.text, "iterable"); });
  if ((type.bits & TypeHint::kVoid) != 0) fatal("Void can only be used as a standalone type", line);
  if ((type.bits & TypeHint::kNever) != 0)
    fatal("never can only be used as a standalone type", line);
  if ((type.bits & TypeHint::kObject) != 0 &&
      (std::ssize(type.classes) > iterables || (type.bits & TypeHint::kStatic) != 0)) {
    fatal(fmt::format("Type {} contains both object and a class type, which is redundant",
                      type.to_string()),
          line);
  }
}

}  // namespace

ClassSource class_source_of(std::string_view name) {
  for (const ClassSource source : {ClassSource::Self, ClassSource::Parent, ClassSource::Static}) {
    if (same_name(name, kClassWords[static_cast<int>(source)])) return source;
  }
  return ClassSource::Operand;
}

void check_class_source(ClassSource source, Surroundings around, std::uint32_t line) {
  // A closure can be bound to any class, and a trait used in any.
  if (source == ClassSource::Operand ||
      (around.function != nullptr && around.function->is_closure)) {
    return;
  }
  if (around.cls == nullptr) {
    fatal(fmt::format(R"(Cannot use "{}" when no class scope is active)",
                      kClassWords[static_cast<int>(source)]),
          line);
  }
  if (source == ClassSource::Parent && around.cls->parent.empty() &&
      around.cls->kind != runtime::Class::Kind::Trait) {
    fatal(R"(Cannot use "parent" when current class scope has no parent)", line);
  }
}

bool is_reserved_class_name(std::string_view name) {
  TypeHint type;
  type.add(name);
  return type.bits != 0 || class_source_of(name) != ClassSource::Operand;
}

TypeHint compile_type(Program& program, const Node& node, Surroundings around) {
  if (!node.present()) return {};
  TypeHint type;
  if (node.is(Kind::UnionType)) {
    for (const Node& part : node.children) {
      add_alternative(type, named_type(program, part, around), node.line);
    }
  } else if (node.is(Kind::NullableType)) {
    type = named_type(program, node[0], around);
    if (type.bits == TypeHint::kMixed) {
      fatal("Type mixed cannot be marked as nullable since mixed already includes null", node.line);
    }
    if (type.bits == TypeHint::kNull) fatal("null cannot be marked as nullable", node.line);
    type.bits |= TypeHint::kNull;
  } else {
    return named_type(program, node, around);
  }
  check_combination(type, node);
  if (around.cls != nullptr && names_twice(type, *around.cls))
    runtime::refuse("a type that has a class both by its name and as self or parent", node.line);
  return type;
}

bool fit_default(runtime::Value& value, const TypeHint& type) {
  if (type.admits(value.type())) return true;
  if (value.is(runtime::Type::Bool)) {
    return (type.bits & (value.as_bool() ? TypeHint::kTrue : TypeHint::kFalse)) != 0;
  }
  if (!value.is(runtime::Type::Int) || !type.admits(runtime::Type::Float)) return false;
  value = runtime::Value::number(value.as_double());
  return true;
}

}  // namespace offtrace::bytecode
