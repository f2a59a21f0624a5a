// Literals: from their spelling to their value, and back.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/syntax/ast.h"

namespace offtrace::syntax {

// Number nodes keep their spelling.
std::int64_t integer_value(const Node& integer);
double float_value(const Node& number);

// The base that the letter after a leading 0 stands for (x, b or o), or 0.
unsigned base_of_prefix(char letter);

// Nothing if the literal is too large, which makes it a float.
std::optional<std::int64_t> read_integer(std::string_view spelling);

// The cast that `(word)` stands for. The removed casts (real) and (unset) give Operator::None.
std::optional<Operator> find_cast(std::string_view word);

// The bytes that `text` stands for between two of `quote`: ', ", `, or 0 for a heredoc.
// Throws SyntaxError, with `line`, for a bad \u{...}.
std::string unescape(std::string_view text, char quote, std::uint32_t line);

// Appends `bytes` as they must be written between two of `quote`, which is " or `.
void append_escaped(std::string& out, std::string_view bytes, char quote);

// Appends a whole literal, in single quotes unless it needs escapes.
void append_quoted(std::string& out, std::string_view bytes);

}  // namespace offtrace::syntax
