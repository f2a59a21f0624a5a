// What every function has, whether it is a builtin or compiled from PHP.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/runtime/type_hint.h"

namespace offtrace::runtime {

enum class Visibility : std::uint8_t { Public, Protected, Private };
std::string_view name_of(Visibility visibility);

struct Parameter {
  std::string name;
  TypeHint type;
  bool by_reference = false;
  bool variadic = false;
  std::string default_text;  // as a message would show it; empty if there is no default
};

struct Callable;

// One call of a builtin. The arguments have been counted and converted to the declared types;
// those declared with `&` are references, and optional ones that were not given are absent.
struct BuiltinCall {
  Context& context;
  std::span<Value> arguments;
  const Value& self;             // $this, in a method
  bool is_direct = true;         // by its name, not through a variable or as a callback
  bool converts_copies = false;  // no conversion touches `arguments`
  const Callable* function = nullptr;

  bool has(std::size_t index) const { return index < arguments.size(); }
  // Given, and not null.
  bool is_set(std::size_t index) const { return has(index) && arguments[index].deref().is_set(); }
  Value& operator[](std::size_t index) const { return arguments[index].deref(); }
  std::int64_t integer_or(std::size_t index, std::int64_t fallback) const {
    return is_set(index) ? (*this)[index].as_int() : fallback;
  }
  std::string_view text_or(std::size_t index, std::string_view fallback) const {
    return is_set(index) ? (*this)[index].text() : fallback;
  }
  bool flag(std::size_t index) const { return has(index) && (*this)[index].as_bool(); }
  const Array& array(std::size_t index) const { return *(*this)[index].as_array(); }

  // Writes to an argument that is declared with `&`.
  void assign(std::size_t index, Value value) const;

  // Throws "name(): Argument #1 ($first) " followed by the complaint.
  [[noreturn]] void reject(std::size_t index, std::string_view complaint,
                           std::string_view class_name = "ValueError") const;
  [[noreturn]] void reject_type(std::size_t index, std::string_view expected) const;
  // Warns "name(): " followed by the complaint.
  void warn(std::string_view complaint) const;
  // Refuses this use of the function: `what` is, for example, "these flags".
  [[noreturn]] void refuse_with(std::string_view what) const;
};

using Builtin = Value (*)(const BuiltinCall& call);
// The same result for the commonest arguments, with no checks and no effects. Else Undefined.
using Shortcut = Value (*)(std::span<const Value> arguments);

struct Callable {
  std::string name;
  std::vector<Parameter> parameters;
  std::uint32_t required = 0;  // arguments
  Builtin builtin = nullptr;   // null in compiled code, which is a bytecode::Function
  Shortcut shortcut = nullptr;
  TypeHint return_type;

  const Class* scope = nullptr;  // what `self` means inside
  Visibility visibility = Visibility::Public;
  bool is_static = false;
  bool is_abstract = false;
  bool is_final = false;
  bool is_closure = false;
  bool returns_reference = false;
  // Of a builtin: whatever effect it has goes through its references or Context's virtual methods.
  bool is_self_contained = false;
  // Of a builtin, for its first arguments: a bit for each kind of value that needs no conversion.
  static constexpr std::size_t kPlainArguments = 4;
  std::array<std::uint32_t, kPlainArguments> passes{};

  static constexpr std::uint32_t pass_for(Type type, bool by_reference) {
    return 1U << (static_cast<int>(type) + (by_reference ? 16 : 0));
  }
  [[gnu::always_inline]] bool takes_as_it_is(std::size_t index, Type type,
                                             bool by_reference) const {
    return (passes[index] & pass_for(type, by_reference)) != 0;
  }
  [[gnu::always_inline]] bool takes_as_they_are(std::span<const Value> arguments) const {
    if (arguments.size() < required || arguments.size() > passes.size()) return false;
    std::size_t index = 0;
    for (const Value& argument : arguments) {
      if (!takes_as_it_is(index++, argument.deref().type(), argument.is(Type::Reference)))
        return false;
    }
    return true;
  }
  bool is_variadic() const { return !parameters.empty() && parameters.back().variadic; }
  // How many parameters there are, apart from a variadic one.
  std::size_t fixed_parameters() const { return parameters.size() - (is_variadic() ? 1 : 0); }
  // The parameter that takes this argument, or null for a surplus argument.
  const Parameter* parameter_for(std::size_t argument) const {
    if (argument < parameters.size()) return &parameters[argument];
    return is_variadic() ? &parameters.back() : nullptr;
  }
  bool takes_reference(std::size_t argument) const {
    const Parameter* parameter = parameter_for(argument);
    return parameter != nullptr && parameter->by_reference;
  }
  // "name" or "Class::name".
  std::string qualified_name() const;
};

}  // namespace offtrace::runtime
