// The signatures that PHP requires of the methods it calls by itself.
#include <algorithm>

#include "engine/bytecode/compiler/function_compiler.h"

namespace offtrace::bytecode {
namespace {

using runtime::fatal;
using runtime::TypeHint;

constexpr int kAnyCount = -1;
constexpr std::uint16_t kAnyType = 0;
constexpr std::uint16_t kNoType = UINT16_MAX;

struct Rule {
  std::string_view name;
  int parameters;
  std::array<std::uint16_t, 2> parameter_types{};
  std::uint16_t result = kAnyType;
  bool is_static = false;
  bool is_public = true;
};

constexpr Rule kRules[] = {
    {.name = "__construct", .parameters = kAnyCount, .result = kNoType, .is_public = false},
    {.name = "__destruct", .parameters = 0, .result = kNoType, .is_public = false},
    {.name = "__clone", .parameters = 0, .result = TypeHint::kVoid, .is_public = false},
    {"__get", 1, {TypeHint::kString}},
    {"__set", 2, {TypeHint::kString}, TypeHint::kVoid},
    {"__unset", 1, {TypeHint::kString}, TypeHint::kVoid},
    {"__isset", 1, {TypeHint::kString}, TypeHint::kBool},
    {"__call", 2, {TypeHint::kString, TypeHint::kArray}},
    {"__callStatic", 2, {TypeHint::kString, TypeHint::kArray}, kAnyType, true},
    {"__toString", 0, {}, TypeHint::kString},
    {"__debugInfo", 0, {}, TypeHint::kArray | TypeHint::kNull},
    {"__serialize", 0, {}, TypeHint::kArray},
    {"__unserialize", 1, {TypeHint::kArray}, TypeHint::kVoid},
    {"__set_state", 1, {TypeHint::kArray}, TypeHint::kObject, true},
    {"__invoke", kAnyCount},
    {"__sleep", 0, {}, TypeHint::kArray},
    {"__wakeup", 0, {}, TypeHint::kVoid},
};

// What is wrong with the method's shape, or nothing.
std::string shape_problem(const Rule& rule, const Function& method) {
  const int count = static_cast<int>(method.fixed_parameters());
  if (rule.parameters != kAnyCount) {
    if (count != rule.parameters) {
      if (rule.parameters == 0) return "cannot take arguments";
      return fmt::format("must take exactly {} argument{}", rule.parameters,
                         rule.parameters == 1 ? "" : "s");
    }
    for (int index = 0; index < count; ++index) {
      if (method.takes_reference(index)) return "cannot take arguments by reference";
    }
  }
  if (method.is_static != rule.is_static) {
    return rule.is_static ? "must be static" : "cannot be static";
  }
  const bool has_stray_type = rule.result == kNoType && method.return_type.is_declared();
  return has_stray_type ? "cannot declare a return type" : "";
}

std::string type_problem(const Rule& rule, const Function& method) {
  for (int index = 0; index < rule.parameters; ++index) {
    const runtime::Parameter& parameter = method.parameters[index];
    const TypeHint wanted{rule.parameter_types[index]};
    const runtime::Type type =
        wanted.bits == TypeHint::kArray ? runtime::Type::Array : runtime::Type::String;
    if (!wanted.is_declared() || parameter.type.admits(type)) continue;
    return fmt::format("Parameter #{} (${}) must be of type {} when declared", index + 1,
                       parameter.name, wanted.to_string());
  }
  const TypeHint& result = method.return_type;
  const bool names_class = !result.classes.empty() || (result.bits & TypeHint::kStatic) != 0;
  const bool is_wider = (result.bits & ~(rule.result | TypeHint::kStatic | TypeHint::kNever)) != 0;
  if (rule.result == kAnyType ||
      (!is_wider && (!names_class || rule.result == TypeHint::kObject))) {
    return "";
  }
  return fmt::format("Return type must be {} when declared", TypeHint{rule.result}.to_string());
}

}  // namespace

void check_magic_method(Program& program, const ClassDeclaration& cls, const Function& method) {
  const Rule* rule = std::find_if(std::begin(kRules), std::end(kRules), [&](const Rule& row) {
    return runtime::same_name(row.name, method.name);
  });
  if (rule == std::end(kRules)) return;
  const std::string name = fmt::format("{}::{}()", cls.display_name(), method.name);
  if (const std::string problem = shape_problem(*rule, method); !problem.empty()) {
    fatal(fmt::format("Method {} {}", name, problem), method.line);
  }
  if (rule->is_public && method.visibility != runtime::Visibility::Public) {
    program.diagnose(runtime::Level::Warning,
                     fmt::format("The magic method {} must have public visibility", name),
                     method.line);
  }
  if (const std::string problem = type_problem(*rule, method); !problem.empty()) {
    fatal(fmt::format("{}: {}", name, problem), method.line);
  }
}

}  // namespace offtrace::bytecode
