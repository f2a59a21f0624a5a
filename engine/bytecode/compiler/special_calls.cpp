// Recognises calls of builtins that PHP compiles specially, where a program can tell.
#include <algorithm>
#include <span>

#include "engine/bytecode/compiler/function_compiler.h"

namespace offtrace::bytecode {
namespace {

struct Form {
  std::string_view name;
  std::size_t arguments;
};

// Of those that PHP has an instruction for, the ones that can fail or call PHP code.
constexpr Form kInlineBuiltins[] = {
    {"strlen", 1},    {"count", 1},   {"sizeof", 1},           {"get_class", 0},
    {"get_class", 1}, {"strval", 1},  {"get_called_class", 0}, {"intval", 1},
    {"floatval", 1},  {"boolval", 1}, {"array_key_exists", 2}};

// PHP's "frameless" builtins, where they have more than one argument.
constexpr Form kFramelessBuiltins[] = {{"class_exists", 2},
                                       {"implode", 2},
                                       {"in_array", 2},
                                       {"in_array", 3},
                                       {"max", 2},
                                       {"min", 2},
                                       {"property_exists", 2},
                                       {"str_contains", 2},
                                       {"str_replace", 3},
                                       {"str_starts_with", 2},
                                       {"strpos", 2},
                                       {"strpos", 3},
                                       {"strstr", 2},
                                       {"strstr", 3},
                                       {"strtr", 2},
                                       {"strtr", 3},
                                       {"substr", 2},
                                       {"substr", 3},
                                       {"trim", 2}};

bool has_spread(const Node& arguments) {
  return std::ranges::count(arguments.children, Kind::Spread, &Node::kind) > 0;
}

// The name of the global function that a call surely means, with plain arguments. Else empty.
std::string_view plain_callee(const Node& call) {
  if (!call.is(Kind::Call) || !call[0].is(Kind::Name) || has_spread(call[1])) return {};
  return runtime::without_root(call[0].text);
}

bool has_form(std::string_view name, const Node& arguments, std::span<const Form> forms) {
  return std::ranges::any_of(forms, [&](const Form& form) {
    return runtime::same_name(name, form.name) && arguments.children.size() == form.arguments;
  });
}

// Whether a format has that many of `%s` and `%d`, and nothing else but `%%`.
bool is_simple_format(std::string_view format, std::size_t values) {
  std::size_t placeholders = 0;
  for (std::size_t at = format.find('%'); at != std::string_view::npos;
       at = format.find('%', at + 2)) {
    const std::string_view conversion = format.substr(at, 2);
    if (conversion == "%%") continue;
    if (conversion != "%s" && conversion != "%d") return false;
    ++placeholders;
  }
  return placeholders == values;
}

bool is_simple_sprintf(const Node& call) {
  if (!runtime::same_name(plain_callee(call), "sprintf") || call[1].children.empty()) return false;
  const runtime::Value format = literal_value(call[1][0]);
  return format.is(runtime::Type::String) &&
         is_simple_format(format.text(), call[1].children.size() - 1);
}

}  // namespace

bool is_compiled_inline(const Node& call) {
  return call.is(Kind::Call) && has_form(plain_callee(call), call[1], kInlineBuiltins);
}

bool gives_temporary(const Node& call) {
  return is_compiled_inline(call) || runtime::same_name(plain_callee(call), "func_get_args");
}

bool leaves_no_trace(const Node& call) {
  const std::string_view name = plain_callee(call);
  return is_compiled_inline(call) || is_simple_sprintf(call) ||
         runtime::same_name(name, "call_user_func") ||
         runtime::same_name(name, "call_user_func_array");
}

bool is_frameless(std::string_view name, const Node& arguments) {
  return has_form(name, arguments, kFramelessBuiltins) && !has_spread(arguments);
}

bool takes_operands(const Node& call) {
  if (!call.is(Kind::Call)) return false;
  const std::string_view name = plain_callee(call);
  return is_frameless(name, call[1]) || is_simple_sprintf(call) ||
         (is_compiled_inline(call) && call[1].children.size() > 1);
}

}  // namespace offtrace::bytecode
