// The functions, constants and classes that PHP programs find already defined.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "engine/runtime/context.h"

namespace offtrace::runtime {

const NameMap<Callable>& builtin_functions();
// Null if the engine does not have it. The result lives as long as the process.
const Callable* find_builtin(std::string_view name);
// Undefined if the engine does not have it. Covers true, false and null, in any case.
Value builtin_constant(std::string_view name);
// Reading it says that it is deprecated, so only the builtin constant() gives its value.
inline constexpr std::string_view kDeprecatedConstant = "E_STRICT";
// Builds a standard class for this run, or gives null. It finds its parents through `context`.
std::unique_ptr<Class> make_builtin_class(Context& context, std::string_view name);

// Whether real PHP defines the name. The engine must then refuse what it lacks, not call it
// undefined.
bool php_has_function(std::string_view name);
bool php_has_constant(std::string_view name);
bool php_has_class(std::string_view name);

// Counts and converts the arguments as PHP does for its own functions, then runs the builtin.
Value convert_and_run(const BuiltinCall& given, bool strict_types);

[[gnu::always_inline]] inline Value run_as_given(const BuiltinCall& call) {
  // Nearly every builtin reads all of each string that it is given.
  std::size_t bytes = 0;
  for (const Value& argument : call.arguments) {
    if (argument.is(Type::String)) [[likely]]
      bytes += argument.text().size();
  }
  call.context.charge_bytes(bytes);
  return call.function->builtin(call);
}

[[gnu::always_inline]] inline Value call_builtin(const BuiltinCall& call, bool strict_types) {
  return call.function->takes_as_they_are(call.arguments) ? run_as_given(call)
                                                          : convert_and_run(call, strict_types);
}

// The slots that every Exception and Error starts with. The interpreter fills in the file, line
// and trace of a new one; the trace is an array of frames, as getTrace() returns it.
enum ThrowableSlot : std::uint32_t {
  kThrowableMessage,
  kThrowableString,
  kThrowableCode,
  kThrowableFile,
  kThrowableLine,
  kThrowableTrace,
  kThrowablePrevious,
  kErrorExceptionSeverity,  // only in that class
};

// As getTraceAsString().
std::string format_trace(const Array& trace);

}  // namespace offtrace::runtime
