// Turns PHP source into a syntax tree.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/syntax/ast.h"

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

// Returns a File node. Throws SyntaxError.
Node parse(std::string_view source);

}  // namespace offtrace::syntax
