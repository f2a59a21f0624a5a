// A context that gives up, by throwing Stop, at the first sign of an effect. What runs to its end
// in here has only computed a value, so it can as well run earlier, or again.
#pragma once

#include "engine/runtime/context.h"

namespace offtrace::runtime {

class PureContext final : public Context {
 public:
  [[noreturn]] static void give_up() { refuse("an effect where there must be none"); }

  void write(std::string_view) override { give_up(); }
  void report(Level, const std::string&) override { give_up(); }
  [[noreturn]] void raise(std::string_view, const std::string&) override { give_up(); }
  Value call(const Value&, std::span<const Value>) override { give_up(); }
  Callback prepare_callback(const Value&, std::size_t) override { give_up(); }
  Value call_back(const Callback&, std::span<const Value>) override { give_up(); }
  Value call_method(const Value&, const Callable&, std::span<const Value>) override { give_up(); }
  std::string why_not_callable(const Value&) override { give_up(); }
  const Class* find_class(std::string_view) override { give_up(); }
  const Callable* find_function(std::string_view) override { give_up(); }
  const Value* find_constant(std::string_view) override { give_up(); }
  bool define_constant(std::string_view, Value) override { give_up(); }
  Caller caller() override { give_up(); }
  Value caller_arguments() override { give_up(); }
  Value rebind_closure(const Object&, const Value&, const Class*) override { give_up(); }
  Value closure_from(const Value&) override { give_up(); }
  Value describe_closure(const Object&) override { give_up(); }
};

}  // namespace offtrace::runtime
