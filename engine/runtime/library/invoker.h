// Calls a builtin's callback, for one entry of an array after another.
#pragma once

#include "engine/runtime/context.h"

namespace offtrace::runtime::library {

class Invoker {
 public:
  // The callback is argument `index`, and always gets `count` arguments.
  Invoker(const BuiltinCall& call, std::size_t index, std::size_t count)
      : context_(call.context), callback_(context_.prepare_callback(call[index], count)) {}

  Value operator()(const Value& only) const { return context_.call_back(callback_, {&only, 1}); }
  Value operator()(Value first, Value second) const {
    const Value both[] = {std::move(first), std::move(second)};
    return context_.call_back(callback_, both);
  }

 private:
  Context& context_;
  Context::Callback callback_;
};

}  // namespace offtrace::runtime::library
