#include "triage/reports/html.h"

#include <fmt/core.h>

#include "engine/syntax/lexer.h"
#include "support/text.h"

namespace offtrace::triage::html {
namespace {

std::string_view class_of(syntax::Tag tag) {
  using enum syntax::Tag;
  switch (tag) {
    case Variable: return "variable";
    case Integer:
    case Float: return "number";
    case QuotedString:
    case StringPart:
    case DoubleQuote: return "string";
    case Cast: return "keyword";
    default: return is_keyword(tag) ? "keyword" : "";
  }
}

// No span crosses the end of a line, so that each line can be an element.
std::string spans(std::string_view bytes, std::string_view name) {
  if (name.empty()) return text(bytes);
  const std::string open = fmt::format("<span class=\"{}\">", name);
  return open + support::replace_all(text(bytes), "\n", "</span>\n" + open) + "</span>";
}

}  // namespace

std::string text(std::string_view bytes) {
  std::string escaped;
  for (const char letter : support::printable(bytes)) {
    switch (letter) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

std::string highlighted(std::string_view source) {
  std::string marked;
  std::size_t done = 0;
  for (const syntax::Token& token : syntax::lex(source).tokens) {
    if (token.text.empty()) continue;
    const std::size_t start = token.text.data() - source.data();
    marked += spans(source.substr(done, start - done),
                    support::trim(source.substr(done, start - done)).empty() ? "" : "comment");
    marked += spans(token.text, class_of(token.tag));
    done = start + token.text.size();
  }
  marked += text(source.substr(done));

  std::string lines;
  for (const std::string_view line : support::split_lines(marked)) {
    lines += fmt::format("<span class=\"line\">{}</span>\n", line);
  }
  return lines;
}

std::string compared(std::string_view output, std::string_view other) {
  if (output.empty()) return "<i>nothing</i>";
  const std::vector<std::string_view> lines = support::split_lines(output);
  const std::vector<std::string_view> others = support::split_lines(other);
  std::string marked;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const bool same = index < others.size() && lines[index] == others[index];
    marked += same ? text(lines[index]) : "<mark>" + text(lines[index]) + "</mark>";
    marked += '\n';
  }
  return marked;
}

std::string from_markdown(std::string_view line) {
  std::string converted;
  bool in_code = false;
  for (const char letter : text(line)) {
    if (letter == '`') {
      converted += in_code ? "</code>" : "<code>";
      in_code = !in_code;
    } else if (letter != '\\' || in_code) {
      converted += letter;
    }
  }
  return in_code ? converted + "</code>" : converted;
}

}  // namespace offtrace::triage::html
