// What a run prints: its output, and the warnings and errors that no handler takes.
#include "engine/interp/machine.h"
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/library.h"

namespace offtrace::interp {
namespace {

using runtime::Level;
using runtime::Stop;

constexpr std::int64_t kErrorLevel = 1;

std::string_view label_of(Level level) {
  if (level == Level::Notice || level == Level::UserNotice) return "Notice";
  return level == Level::Deprecated || level == Level::UserDeprecated ? "Deprecated" : "Warning";
}

std::string format_diagnostic(std::string_view label, std::string_view message,
                              std::string_view file, std::int64_t line) {
  return fmt::format("\n{}: {} in {} on line {}\n", label, message, file, line);
}

}  // namespace

std::string compile_diagnostics(const bytecode::Program& program) {
  std::string text;
  for (const auto& [level, message, line] : program.diagnostics) {
    text += format_diagnostic(label_of(level), message, program.path, line);
  }
  return text;
}

void Machine::write(std::string_view bytes) {
  output_bytes_ += bytes.size();
  if (output_bytes_ > options_.max_output) {
    throw Stop{Stop::Reason::OutputLimit,
               fmt::format("the program prints more than {} bytes", options_.max_output)};
  }
  options_.output(bytes);
}

void Machine::report(Level level, const std::string& message) {
  report_at(level, message, current_line());
}

void Machine::report_at(Level level, const std::string& message, std::uint32_t line) {
  if (!call_error_handler(level, message, line) &&
      (error_reporting & static_cast<std::int64_t>(level)) != 0) {
    print_diagnostic(label_of(level), message, line);
  }
}

void Machine::print_diagnostic(std::string_view label, std::string_view message,
                               std::uint32_t line) {
  write(format_diagnostic(label, message, line == 0 ? "Unknown" : program_.path, line));
}

void Machine::print_fatal(const Stop& stop) {
  if ((error_reporting & kErrorLevel) == 0) return;
  print_diagnostic("Fatal error", stop.message, stop.line);
  if (fatal_backtraces)
    write(fmt::format("Stack trace:\n{}\n", runtime::format_trace(*backtrace().as_array())));
}

void Machine::print_uncaught(const Value& exception) {
  if (exception.as_object()->cls->is_a("CompileError")) runtime::refuse("an uncaught CompileError");
  try {
    const Value text = to_string(*this, exception);
    const std::span<Value> slots = exception.as_object()->slots();
    const Value file = to_string(*this, slots[runtime::kThrowableFile].deref());
    if ((error_reporting & kErrorLevel) != 0) {
      write(format_diagnostic("Fatal error", fmt::format("Uncaught {}\n  thrown", text.text()),
                              file.text().empty() ? "Unknown" : file.text(),
                              to_int(*this, slots[runtime::kThrowableLine].deref())));
    }
  } catch (const runtime::Thrown&) {
    runtime::refuse("an exception while an uncaught one is printed");
  }
}

}  // namespace offtrace::interp
