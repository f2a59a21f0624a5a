// The methods that Exception and Error share, and stack traces as text.
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/library.h"
#include "engine/runtime/library/table.h"
#include "engine/runtime/library/text_builder.h"

namespace offtrace::runtime {
namespace {

const Value* find_typed(const Array& frame, std::string_view name, Type type) {
  const Value* value = frame.find_name(name);
  return value != nullptr && value->is(type) ? value : nullptr;
}

std::string format_frame(const Array& frame) {
  std::string text = "[internal function]: ";
  const Value* file = find_typed(frame, "file", Type::String);
  const Value* line = find_typed(frame, "line", Type::Int);
  if (file != nullptr && line != nullptr) {
    text = fmt::format("{}({}): ", file->text(), line->as_int());
  }
  for (const std::string_view part : {"class", "type", "function"}) {
    if (const Value* value = find_typed(frame, part, Type::String)) {
      text += as_shown(value->text());
    }
  }
  text += '(';
  if (const Value* arguments = find_typed(frame, "args", Type::Array)) {
    std::string_view separator;
    for (const Array::Entry entry : *arguments->as_array()) {
      text.append(std::exchange(separator, ", ")).append(brief(entry.value.deref()));
    }
  }
  return text + ')';
}

}  // namespace

std::string format_trace(const Array& trace) {
  std::string text;
  std::size_t number = 0;
  for (const Array::Entry entry : trace) {
    if (!entry.value.is(Type::Array)) continue;
    text += fmt::format("#{} {}\n", number++, format_frame(*entry.value.as_array()));
  }
  return text + fmt::format("#{} {{main}}", number);
}

namespace library {
namespace {

Value read(const Value& throwable, ThrowableSlot slot) {
  const Value& value = throwable.as_object()->slots()[slot].deref();
  if (!value.is_defined()) refuse("a throwable with a standard property unset");
  return value;
}

template <ThrowableSlot kSlot>
Value get(const BuiltinCall& call) {
  return read(call.self, kSlot);
}

Value trace_text(Context& context, const Value& throwable) {
  const Value trace = read(throwable, kThrowableTrace);
  context.charge_steps(trace.as_array()->size());
  return Value::string(format_trace(*trace.as_array()));
}

void store(const BuiltinCall& call, ThrowableSlot slot, const Value& value) {
  Value& property = call.self.as_object()->slots()[slot];
  if (property.is(Type::Reference)) call.refuse_with("a property that is a reference");
  property = value;
}

// The previous throwable is always the last parameter.
Value construct(const BuiltinCall& call) {
  const std::size_t previous = call.function->parameters.size() - 1;
  if (call.has(0)) store(call, kThrowableMessage, call[0]);
  if (call.integer_or(1, 0) != 0) store(call, kThrowableCode, call[1]);
  if (call.is_set(previous)) store(call, kThrowablePrevious, call[previous]);
  return Value::null();
}

Value construct_error_exception(const BuiltinCall& call) {
  if (call.has(2)) store(call, kErrorExceptionSeverity, call[2]);
  if (call.is_set(3)) store(call, kThrowableFile, call[3]);
  if (call.is_set(3) || call.is_set(4)) {
    store(call, kThrowableLine, Value::integer(call.integer_or(4, 0)));
  }
  return construct(call);
}

void describe(Context& context, const Value& throwable, TextBuilder& out) {
  const std::string_view name = type_name(throwable);
  const Value message = to_string(context, read(throwable, kThrowableMessage));
  out << name << (message.text().empty() ? "" : ": ") << message.text();
  if ((name == "TypeError" || name == "ArgumentCountError") &&
      message.text().find(", called in ") != std::string_view::npos) {
    out << " and defined";
  }
  out << " in " << to_string(context, read(throwable, kThrowableFile)).text() << ':'
      << to_string(context, read(throwable, kThrowableLine)).text() << "\nStack trace:\n"
      << trace_text(context, throwable).text();
}

// The first cause comes first.
Value describe_chain(const BuiltinCall& call) {
  std::vector<Value> chain;
  for (Value link = call.self; link.is(Type::Object); link = read(link, kThrowablePrevious)) {
    const auto is_link = [&](const Value& seen) { return seen.bits() == link.bits(); };
    if (std::any_of(chain.begin(), chain.end(), is_link)) break;
    call.context.charge_elements(chain.size());
    chain.push_back(link);
  }
  TextBuilder out(call.context);
  for (auto link = chain.rbegin(); link != chain.rend(); ++link) {
    if (link != chain.rbegin()) out << "\n\nNext ";
    describe(call.context, *link, out);
  }
  return call.self.as_object()->slots()[kThrowableString] = out.value();
}

Value do_nothing(const BuiltinCall& /*call*/) {
  return Value::null();
}

constexpr Row kThrowableRows[] = {
    {"private __clone(): void", do_nothing},
    {R"(__construct(string $message = "", int $code = 0, ?Throwable $previous = null))", construct},
    {"__wakeup(): void", do_nothing},
    {"final getMessage(): string",
     [](const BuiltinCall& call) {
       return to_string(call.context, read(call.self, kThrowableMessage));
     }},
    {"final getCode()", get<kThrowableCode>},
    {"final getFile(): string", get<kThrowableFile>},
    {"final getLine(): int", get<kThrowableLine>},
    {"final getTrace(): array", get<kThrowableTrace>},
    {"final getPrevious(): ?Throwable", get<kThrowablePrevious>},
    {"final getTraceAsString(): string",
     [](const BuiltinCall& call) { return trace_text(call.context, call.self); }},
    {"__toString(): string", describe_chain},
};

constexpr Row kErrorExceptionRows[] = {
    {R"(__construct(string $message = "", int $code = 0, int $severity = E_ERROR, )"
     "?string $filename = null, ?int $line = null, ?Throwable $previous = null)",
     construct_error_exception},
    {"final getSeverity(): int", get<kErrorExceptionSeverity>},
};

}  // namespace

Table error_exception_methods() {
  return kErrorExceptionRows;
}

Table throwable_methods() {
  return kThrowableRows;
}

}  // namespace library
}  // namespace offtrace::runtime
