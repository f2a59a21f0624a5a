// Turns PHP source into a syntax tree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/syntax/ast.h"
#include "engine/syntax/errors.h"

namespace offtrace::syntax {

// These keep every recursive walk of a parsed tree within the stack.
inline constexpr std::size_t kMaxSourceBytes = std::size_t{16} << 20;
inline constexpr std::uint32_t kMaxNesting = 1000;  // brackets, blocks and prefix operators
inline constexpr std::uint32_t kMaxHeight = 5000;   // those, and the links of `a . b . c`

// A spelling that PHP 8.5 complains of and that the tree does not keep, such as `(integer)`.
struct Diagnostic {
  std::string message;  // PHP's
  std::uint32_t line = 0;
  bool is_warning = false;  // else a deprecation
};

// Returns a File node. Throws SyntaxError.
Node parse(std::string_view source);
Node parse(std::string_view source, std::vector<Diagnostic>& diagnostics);

// Also keeps what only readers care about: comments, blank lines, line breaks in lists and
// chains, parentheses and the spelling of strings. The result is only good for printing.
Node parse_with_layout(std::string_view source);

}  // namespace offtrace::syntax
