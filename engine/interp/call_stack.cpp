// Walking the stack to describe it: the caller, the line that is running, and stack traces.
#include "engine/interp/machine.h"

namespace offtrace::interp {
namespace {

// Whether it works out the value of a class's constant or property.
bool is_initializer(const Value* frame) {
  return callable_of(frame).name.empty();
}

}  // namespace

// `native_depth` counts the entries of native_callers_ that lie at or below `callee`.
Cursor Machine::caller_of(Cursor callee, std::size_t& native_depth) const {
  if (const Instruction* site = call_site_of(callee.frame)) {
    return {callee.frame - site->a.index(), site};
  }
  return native_depth > 0 ? native_callers_[--native_depth] : Cursor();
}

Cursor Machine::nearest_php_code() const {
  std::size_t native_depth = native_callers_.size();
  Cursor at = cursor;
  while (at.frame != nullptr && !is_php_code(at)) at = caller_of(at, native_depth);
  return at;
}

Machine::Caller Machine::caller() {
  const Value* frame = nearest_php_code().frame;
  if (frame == nullptr) return {};
  const Callable& function = callable_of(frame);
  return {&function == &program_.script() ? nullptr : &function, function.scope,
          called_class_of(frame), program_.strict_types};
}

Value Machine::caller_arguments() {
  const Value* frame = nearest_php_code().frame;
  return frame != nullptr ? arguments_of(frame) : Value::empty_array();
}

// Code without lines of its own counts as part of its caller.
std::uint32_t Machine::current_line() const {
  std::size_t native_depth = native_callers_.size();
  for (Cursor at = cursor; at.frame != nullptr; at = caller_of(at, native_depth)) {
    if (is_php_code(at) && at.pc->line != 0) return at.pc->line;
    if (at.frame == stack_.begin()) break;
  }
  return 0;
}

Value Machine::backtrace() const {
  Value trace = Value::empty_array();
  std::size_t native_depth = native_callers_.size();
  const auto is_hidden = [&](const Cursor& at) {
    return at.frame != nullptr && (is_initializer(at.frame) || leaves_no_trace(at.frame));
  };
  const auto visible = [&](Cursor at) {
    while (is_hidden(at)) at = caller_of(at, native_depth);
    return at;
  };
  Cursor at = visible(cursor);
  // An error in a constant's value is placed there, and the trace shows who needed the value.
  if (cursor.frame != nullptr && is_initializer(cursor.frame) && is_php_code(at) &&
      at.pc->line != current_line()) {
    Value entry = Value::empty_array();
    entry.as_array()->at_name("file") = Value::string(program_.path);
    entry.as_array()->at_name("line") = Value::integer(at.pc->line);
    entry.as_array()->at_name("function") = Value::string("[constant expression]");
    trace.as_array()->append(std::move(entry));
  }
  while (at.frame != nullptr && at.frame != stack_.begin()) {
    const Value* frame = at.frame;
    const Callable& function = callable_of(frame);
    if (invoked_by_name_.contains(&function))
      runtime::refuse("a stack trace through a closure's method __invoke()");
    at = visible(caller_of(at, native_depth));
    Value entry = Value::empty_array();
    Array& fields = *entry.as_array();
    if (is_php_code(at)) {
      fields.at_name("file") = Value::string(program_.path);
      fields.at_name("line") = Value::integer(at.pc->line);
    }
    fields.at_name("function") = Value::string(function.name);
    if (function.scope != nullptr) {
      fields.at_name("class") = Value::string(function.scope->name);
      fields.at_name("type") =
          Value::string(frame[bytecode::kContextSlot].is(Type::Object) ? "->" : "::");
    }
    fields.at_name("args") = arguments_of(frame);
    trace.as_array()->append(std::move(entry));
  }
  return trace;
}

}  // namespace offtrace::interp
