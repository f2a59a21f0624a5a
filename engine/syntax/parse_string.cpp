// Parses strings: quoted, interpolated, heredoc, nowdoc and backticks.
#include <fmt/core.h>

#include "engine/syntax/characters.h"
#include "engine/syntax/grammar.h"
#include "engine/syntax/literals.h"

namespace offtrace::syntax {
namespace {

// While a string is being parsed, Verbatim marks the parts whose escapes are not yet resolved.
constexpr Kind kRawPart = Kind::Verbatim;

bool is_raw(const Node& part) {
  return part.is(kRawPart);
}

[[noreturn]] void reject_indentation(std::string_view indentation, std::uint32_t line) {
  throw SyntaxError(
      fmt::format("Invalid body indentation level (expecting an indentation level of at least {})",
                  indentation.size()),
      line);
}

[[noreturn]] void reject_mixed_indentation(std::uint32_t line) {
  throw SyntaxError("Invalid indentation - tabs and spaces cannot be mixed", line);
}

// Removes `indentation` from each line that starts in `part`. Only a blank line may have less.
void dedent(Node& part, std::string_view indentation, bool is_first, bool is_last) {
  std::string kept;
  std::size_t missing = is_first ? indentation.size() : 0;
  std::uint32_t line = part.line;
  for (const char c : part.text) {
    if (is_newline(c)) {
      missing = indentation.size();
      line += c == '\n' ? 1 : 0;
    } else if (missing > 0) {
      if (!is_blank(c)) reject_indentation(indentation, line);
      if (c != indentation[0]) reject_mixed_indentation(line);
      --missing;
      continue;
    }
    kept += c;
  }
  if (missing > 0 && !is_last) reject_indentation(indentation, line);
  part.text = std::move(kept);
}

std::uint32_t count_lines(std::string_view text) {
  return static_cast<std::uint32_t>(std::count(text.begin(), text.end(), '\n'));
}

}  // namespace

Node Parser::string() {
  const std::size_t start = position_;
  // The parts are parsed without layout, since the whole literal is kept as it was written.
  const bool keep_layout = std::exchange(keep_layout_, false);
  Node node;
  if (at(Tag::QuotedString)) {
    node = quoted_string();
  } else if (at(Tag::DoubleQuote)) {
    node = interpolation(Kind::Interpolation, Tag::DoubleQuote, '"');
  } else if (at(Tag::Backtick)) {
    deprecate("The backtick (`) operator is deprecated, use shell_exec() instead");
    node = interpolation(Kind::ShellCommand, Tag::Backtick, '`');
  } else {
    node = interpolation(Kind::Interpolation, Tag::HeredocEnd, 0);
  }
  keep_layout_ = keep_layout;
  if (!keep_layout_) return node;

  // Comments inside the literal stay in its text.
  for (; next_trivia_ < file_.trivia.size() && file_.trivia[next_trivia_].next_token < position_;
       ++next_trivia_) {
    const Trivia& trivia = file_.trivia[next_trivia_];
    if (trivia.next_token <= start) waiting_.push_back(trivia);
  }
  const std::string_view last = file_.tokens[position_ - 1].text;
  node.kind = Kind::Verbatim;
  node.text.assign(file_.tokens[start].text.data(), last.data() + last.size());
  node.children.clear();
  return node;
}

std::string Parser::unescaped(std::string_view text, char quote, std::uint32_t first_line) {
  for (auto at = text.find('\\'); at != std::string_view::npos && quote != '\'';
       at = text.find('\\', at + 2)) {
    const std::string_view digits = text.substr(at + 1, 3);
    if (digits.size() < 3 || digits[0] < '4' ||
        digits.find_first_not_of("01234567") != std::string_view::npos)
      continue;
    diagnostics_.push_back(
        {fmt::format(R"(Octal escape sequence overflow \{} is greater than \377)", digits),
         first_line + count_lines(text.substr(0, at)), /*is_warning=*/true});
  }
  return unescape(text, quote, first_line);
}

Node Parser::quoted_string() {
  Node node = begin(Kind::String);
  std::string_view text = take().text;
  const char quote = text.back();
  text.remove_prefix(text.find(quote) + 1);
  text.remove_suffix(1);
  node.text = unescaped(text, quote, node.line);
  node.end_line = node.line + count_lines(text);
  return node;
}

Node Parser::interpolation(Kind kind, Tag closer, char quote) {
  Node node = begin(kind);
  const bool is_nowdoc = take().text.find('\'') != std::string_view::npos;
  while (!at(closer)) {
    if (at(Tag::End)) unexpected(closer);
    node.children.push_back(interpolated_part());
  }
  const std::string_view closing = take().text;
  if (closer == Tag::HeredocEnd) strip_heredoc(node, closing);

  for (Node& part : node.children) {
    if (!is_raw(part)) continue;
    part.kind = Kind::String;
    part.end_line = part.line + count_lines(part.text);
    if (!is_nowdoc) part.text = unescaped(part.text, quote, part.line);
  }
  std::erase_if(node.children,
                [](const Node& part) { return part.is(Kind::String) && part.text.empty(); });
  const bool is_plain =
      node.children.empty() || (node.children.size() == 1 && node[0].is(Kind::String));
  if (kind == Kind::Interpolation && is_plain) {
    node.kind = Kind::String;
    if (!node.children.empty()) node.text = std::move(node[0].text);
    node.children.clear();
  }
  return finish(node);
}

Node Parser::interpolated_part() {
  if (at(Tag::StringPart)) return leaf(kRawPart, take().text);
  Node part;
  if (accept(Tag::OpenInterpolation)) {
    part = place();
  } else if (at(Tag::DollarBrace) && peek(1).tag == Tag::StringVariable) {
    deprecate("Using ${var} in strings is deprecated, use {$var} instead");
    take();
    part = leaf(Kind::Variable, take().text);
    access(part, false);
  } else if (at(Tag::DollarBrace)) {
    deprecate("Using ${expr} (variable variables) in strings is deprecated, use {${expr}} instead");
    part = prefixed(Kind::VariableVariable, &Parser::expression);
  } else {
    part = variable();
    if (accept(Tag::OpenBracket)) {
      Node key = string_offset();
      expect(Tag::CloseBracket);
      wrap(part, Kind::Index, std::move(key));
    } else if (at(Tag::Arrow) || at(Tag::NullsafeArrow)) {
      object_access(part, false);
    }
    return part;
  }
  expect(Tag::CloseBrace);
  return part;
}

// The key in "$a[key]". A number is an integer only if it is written as PHP would print it.
Node Parser::string_offset() {
  if (at(Tag::Variable)) return variable();
  if (at(Tag::Identifier)) return leaf(Kind::String, take().text);
  const bool negative = accept(Tag::Minus);
  const std::string digits(expect(Tag::StringOffset).text);
  const std::optional<std::int64_t> value = read_integer(digits);
  if (!value || std::to_string(*value) != digits || (negative && *value == 0)) {
    return leaf(Kind::String, negative ? "-" + digits : digits);
  }
  Node key = leaf(Kind::Integer, digits);
  if (negative) {
    wrap(key, Kind::Unary);
    key.op = Operator::Minus;
  }
  return key;
}

// Takes the last line ending, and the closing label's indentation, off a heredoc's parts.
void Parser::strip_heredoc(Node& parts, std::string_view closer) const {
  const std::string_view indentation = closer.substr(0, closer.find_first_not_of(" \t"));
  if (!indentation.empty() &&
      indentation.find_first_not_of(indentation[0]) != std::string_view::npos) {
    reject_mixed_indentation(file_.tokens[position_ - 1].line);
  }
  if (parts.children.empty()) return;
  std::string& last = parts.children.back().text;
  last.resize(last.size() - (last.ends_with("\r\n") ? 2 : 1));
  if (indentation.empty()) return;
  if (!is_raw(parts[0])) reject_indentation(indentation, parts[0].line);
  for (Node& part : parts.children) {
    if (is_raw(part))
      dedent(part, indentation, &part == &parts[0], &part == &parts.children.back());
  }
}

}  // namespace offtrace::syntax
