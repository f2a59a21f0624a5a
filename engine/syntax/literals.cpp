// Reads and writes literals: numbers, casts, then strings.
#include "engine/syntax/literals.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <utility>

#include "engine/syntax/characters.h"
#include "engine/syntax/errors.h"

namespace offtrace::syntax {
namespace {

// The letter after a backslash, and the byte that the two stand for.
constexpr std::string_view kEscapeLetters = "nrtvef\\$";
constexpr std::string_view kEscapedBytes = "\n\r\t\v\x1b\f\\$";

// Takes any prefix off an integer's spelling, and returns its base.
unsigned take_base(std::string_view& spelling) {
  if (spelling.size() < 2 || spelling[0] != '0') return 10;
  const unsigned base = base_of_prefix(spelling[1]);
  if (base == 0) return 8;
  spelling.remove_prefix(2);
  return base;
}

// Takes up to `most` digits off the front of `text`. Values past Unicode's last stay past it.
std::uint32_t take_digits(std::string_view& text, unsigned base, std::size_t most) {
  std::uint32_t value = 0;
  for (; most > 0 && !text.empty() && digit_value(text[0]) < base; --most) {
    value = std::min<std::uint32_t>(value * base + digit_value(text[0]), 0x110000);
    text.remove_prefix(1);
  }
  return value;
}

void append_utf8(std::string& out, std::uint32_t code) {
  constexpr std::array<std::uint32_t, 4> kLeads = {0, 0xC0, 0xE0, 0xF0};
  int rest = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  out += static_cast<char>(kLeads[rest] | code >> (6 * rest));
  while (rest-- > 0) out += static_cast<char>(0x80 | (code >> (6 * rest) & 0x3F));
}

// `text` starts after `\u{`.
void take_code_point(std::string& out, std::string_view& text, std::uint32_t line) {
  const std::size_t size = text.size();
  const std::uint32_t code = take_digits(text, 16, size);
  if (text.size() == size || !text.starts_with('}')) {
    throw SyntaxError("Invalid UTF-8 codepoint escape sequence", line);
  }
  if (code > 0x10FFFF) {
    throw SyntaxError("Invalid UTF-8 codepoint escape sequence: Codepoint too large", line);
  }
  text.remove_prefix(1);
  append_utf8(out, code);
}

// `text` starts after the backslash, and is not empty.
void take_escape(std::string& out, std::string_view& text, char quote, std::uint32_t line) {
  const char letter = text[0];
  const std::size_t known = kEscapeLetters.find(letter);
  if (letter == '\\' || (letter == quote && quote != 0)) {
    out += letter;
    text.remove_prefix(1);
    return;
  }
  if (quote == '\'') {
    out += '\\';
    return;
  }
  if (known != std::string_view::npos) {
    out += kEscapedBytes[known];
    text.remove_prefix(1);
  } else if (digit_value(letter) < 8) {
    out += static_cast<char>(take_digits(text, 8, 3));
  } else if (to_lower(letter) == 'x' && text.size() > 1 && digit_value(text[1]) < 16) {
    text.remove_prefix(1);
    out += static_cast<char>(take_digits(text, 16, 2));
  } else if (text.starts_with("u{")) {
    text.remove_prefix(2);
    take_code_point(out, text, line);
  } else {
    out += '\\';
  }
}

// The length of the printable ASCII or UTF-8 character that starts `bytes`, or 0.
std::size_t printable_length(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || bytes.size() < length) return 0;
  std::uint32_t code = lead & (0x7F >> length);
  for (const char c : bytes.substr(1, length - 1)) {
    if ((c & 0xC0) != 0x80) return 0;
    code = code << 6 | (c & 0x3F);
  }
  const std::uint32_t least = length == 2 ? 0xA0 : length == 3 ? 0x800 : 0x10000;
  return code >= least && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

bool is_printable(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t length = printable_length(bytes);
    if (length == 0) return false;
    bytes.remove_prefix(length);
  }
  return true;
}

}  // namespace

unsigned base_of_prefix(char letter) {
  switch (to_lower(letter)) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    default: return 0;
  }
}

std::optional<std::int64_t> read_integer(std::string_view spelling) {
  const std::int64_t base = take_base(spelling);
  std::int64_t value = 0;
  for (const char c : spelling) {
    if (c == '_') continue;
    const std::int64_t digit = digit_value(c);
    if (value > (std::numeric_limits<std::int64_t>::max() - digit) / base) return std::nullopt;
    value = value * base + digit;
  }
  return value;
}

std::int64_t integer_value(const Node& integer) {
  return read_integer(integer.text).value_or(std::numeric_limits<std::int64_t>::max());
}

double float_value(const Node& number) {
  std::string spelling = number.text;
  std::erase(spelling, '_');
  std::string_view digits = spelling;
  const unsigned base = take_base(digits);
  if (base == 10 || (base == 8 && digits.find_first_of(".eE") != std::string_view::npos)) {
    return std::strtod(spelling.c_str(), nullptr);
  }
  // An integer that overflowed. PHP rounds after every digit, and outside base 16 it adds the
  // character before it subtracts the zero.
  double value = 0;
  for (const char c : digits) {
    value = base == 16 ? value * base + digit_value(c) : value * base + c - '0';
  }
  return value;
}

std::optional<Operator> find_cast(std::string_view word) {
  using enum Operator;
  static constexpr std::array<std::pair<std::string_view, Operator>, 13> kCasts = {{
      {"int", CastInt},
      {"integer", CastInt},
      {"float", CastFloat},
      {"double", CastFloat},
      {"string", CastString},
      {"binary", CastString},
      {"bool", CastBool},
      {"boolean", CastBool},
      {"array", CastArray},
      {"object", CastObject},
      {"void", CastVoid},
      {"real", None},
      {"unset", None},
  }};
  for (const auto& [spelling, op] : kCasts) {
    if (equal_ignoring_case(word, spelling)) return op;
  }
  return std::nullopt;
}

std::string unescape(std::string_view text, char quote, std::uint32_t line) {
  std::string bytes;
  while (true) {
    const std::size_t backslash = text.find('\\');
    if (backslash == std::string_view::npos || backslash + 1 == text.size()) break;
    bytes += text.substr(0, backslash);
    text.remove_prefix(backslash + 1);
    take_escape(bytes, text, quote, line);
  }
  bytes += text;
  return bytes;
}

void append_escaped(std::string& out, std::string_view bytes, char quote) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  while (!bytes.empty()) {
    const char c = bytes[0];
    const std::size_t length = printable_length(bytes);
    if (const std::size_t known = kEscapedBytes.find(c); known != std::string_view::npos) {
      out += {'\\', kEscapeLetters[known]};
    } else if (c == quote) {
      out += {'\\', c};
    } else if (length == 0) {
      out += {'\\', 'x', kHexDigits[c >> 4 & 15], kHexDigits[c & 15]};
    } else {
      out += bytes.substr(0, length);
    }
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
}

void append_quoted(std::string& out, std::string_view bytes) {
  if (!is_printable(bytes)) {
    out += '"';
    append_escaped(out, bytes, '"');
    out += '"';
    return;
  }
  out += '\'';
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    const char c = bytes[index];
    const char next = index + 1 < bytes.size() ? bytes[index + 1] : '\'';
    if (c == '\'' || (c == '\\' && (next == '\\' || next == '\''))) out += '\\';
    out += c;
  }
  out += '\'';
}

}  // namespace offtrace::syntax
