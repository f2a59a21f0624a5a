// What is thrown for source that cannot be parsed.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace offtrace::syntax {

// Source that is not PHP, or that is past the limits on size and nesting.
class SyntaxError : public std::runtime_error {
 public:
  SyntaxError(const std::string& message, std::uint32_t line)
      : std::runtime_error(message), line_(line) {}
  std::uint32_t line() const { return line_; }

 private:
  std::uint32_t line_;
};

// Source that PHP's grammar takes, and that PHP then rejects with this very fatal error.
class FatalError : public SyntaxError {
 public:
  FatalError(const std::string& message, std::uint32_t line, bool has_stack_trace)
      : SyntaxError(message, line), has_stack_trace_(has_stack_trace) {}

  bool has_stack_trace() const { return has_stack_trace_; }

 private:
  bool has_stack_trace_;
};

// Source that may well be PHP, but is past the limits.
class LimitError : public SyntaxError {
 public:
  using SyntaxError::SyntaxError;
};

}  // namespace offtrace::syntax
