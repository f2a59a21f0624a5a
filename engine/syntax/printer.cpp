// The printer's entry point, and what its rules share: lines, lists and comments.
#include "engine/syntax/printer.h"

#include <algorithm>
#include <utility>

#include "engine/syntax/parser.h"
#include "engine/syntax/writer.h"

namespace offtrace::syntax {
namespace {

constexpr std::size_t kIndentWidth = 4;
// Deeper code is not indented further, so that output stays in proportion to input.
constexpr std::size_t kDeepestIndentation = 40;

// Whether blank lines go around it.
bool stands_apart(const Node& node) {
  switch (node.kind) {
    case Kind::Attributed: return stands_apart(node[1]);
    case Kind::Function:
    case Kind::Method:
    case Kind::ClassLike:
    case Kind::Namespace:
    case Kind::Declare: return true;
    default: return false;
  }
}

bool is_line_comment(const Node& node) {
  return node.is(Kind::Comment) && !node.text.starts_with("/*");
}

// No comma may follow these.
bool must_be_last(const Node& node) {
  return node.is(Kind::CallablePlaceholder);
}

}  // namespace

std::string print(const Node& node) {
  return Writer().run(node);
}

// A comment that had to move may only come to rest in a second round.
std::string format(std::string_view source) {
  return print(parse_with_layout(print(parse_with_layout(source))));
}

std::string Writer::run(const Node& node) && {
  if (node.is(Kind::File)) {
    file(node);
  } else {
    any(node);
  }
  return std::move(out_);
}

void Writer::new_line() {
  out_ += '\n';
  out_.append(std::min(indentation_, kDeepestIndentation) * kIndentWidth, ' ');
}

void Writer::continuation_line() {
  new_line();
  out_.append(kIndentWidth, ' ');
}

void Writer::blank_line() {
  out_ += '\n';
}

void Writer::file(const Node& node) {
  out_.reserve(2048);
  std::span<const Node> rest = node.children;
  if (!rest.empty() && rest[0].is(Kind::Shebang)) {
    write(rest[0].text);
    rest = rest.subspan(1);
  }
  // Text at the start needs no tags around it, unless it would be taken for a shebang or push
  // the settings off the first line.
  if (!rest.empty() && rest[0].is(Kind::InlineHtml) && !rest[0].text.starts_with("#!") &&
      (node.text.empty() || rest[0].text.find_first_of("\r\n") == std::string::npos)) {
    write(rest[0].text);
    rest = rest.subspan(1);
    if (rest.empty() && node.text.empty()) return;
  }
  if (out_.starts_with("#!") && rest.empty() && node.text.empty()) return;
  open_tag(node);
  const auto first = std::find_if(rest.begin(), rest.end(),
                                  [](const Node& item) { return !item.is(Kind::BlankLine); });
  if (first != rest.begin() && first != rest.end()) blank_line();
  lines(rest);

  const auto last = std::find_if(rest.rbegin(), rest.rend(),
                                 [](const Node& item) { return !item.is(Kind::BlankLine); });
  if (last != rest.rend() && last->is(Kind::InlineHtml)) {
    out_.resize(out_.size() - std::string_view("<?php").size());
  } else if (last == rest.rend() || !last->is(Kind::HaltCompiler)) {
    out_ += '\n';
  }
}

void Writer::open_tag(const Node& file) {
  write("<?php");
  if (file.text.empty()) return;
  write(" // ");
  write(file.text);
}

void Writer::any(const Node& node) {
  switch (category_of(node.kind)) {
    case Category::Expression: return expression(node);
    case Category::Statement: return statement(node);
    case Category::Member: return declaration(node);
    case Category::Type: return type(node);
    case Category::Part: return part(node);
  }
}

// Writes each item on a line of its own, after what is already there.
void Writer::lines(std::span<const Node> items, std::string_view terminator) {
  const Node* previous = nullptr;
  bool wants_blank_line = false;
  for (const Node& item : items) {
    if (item.is(Kind::BlankLine)) {
      wants_blank_line = true;
      continue;
    }
    const bool follows_comment = previous != nullptr && previous->is(Kind::Comment);
    const bool follows_code = previous != nullptr ? !follows_comment : indentation_ > 0;
    if (item.has(Flag::Trailing) && follows_code && !wants_blank_line && !out_.ends_with("<?php")) {
      write(" ");
      comment(item);
      wants_blank_line = previous != nullptr && stands_apart(*previous);
      previous = &item;
      continue;
    }
    if (previous != nullptr &&
        (wants_blank_line || stands_apart(*previous) || (stands_apart(item) && !follows_comment))) {
      blank_line();
    }
    new_line();
    any(item);
    if (!item.is(Kind::Comment) && !must_be_last(item)) write(terminator);
    previous = &item;
    wants_blank_line = false;
  }
}

void Writer::braced(const Node& list, std::string_view terminator) {
  write("{");
  ++indentation_;
  lines(list.children, terminator);
  --indentation_;
  new_line();
  write("}");
}

void Writer::joined(const Node& list, std::string_view separator) {
  std::string_view before;
  for (const Node& item : list.children) {
    if (item.is(Kind::BlankLine)) continue;
    write(before);
    any(item);
    before = item.is(Kind::Comment) ? " " : separator;
  }
}

void Writer::enclosed(std::string_view open, const Node& list, std::string_view close) {
  write(open);
  if (list.has(Flag::Multiline)) {
    ++indentation_;
    lines(list.children, ",");
    --indentation_;
    new_line();
  } else {
    std::span<const Node> items = list.children;
    while (!items.empty() && is_trivia(items.back())) items = items.first(items.size() - 1);
    bool needs_space = false;
    for (const Node& item : list.children) {
      if (item.is(Kind::BlankLine)) continue;
      if (std::exchange(needs_space, true)) write(" ");
      any(item);
      // A skipped place at the end needs its comma: `[$a, ,]`.
      if (!is_trivia(item) && (&item != &items.back() || !item.present())) write(",");
    }
  }
  write(close);
}

void Writer::optional(std::string_view before, const Node& node, std::string_view after) {
  if (!node.present()) return;
  write(before);
  any(node);
  write(after);
}

// Lines that start with a star are aligned under the first; others are the author's business.
void Writer::comment(const Node& node) {
  std::string_view rest = node.text;
  if (is_line_comment(node)) return write(rest);
  for (std::size_t end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
    std::string_view line = rest.substr(0, end);
    while (line.ends_with('\r')) line.remove_suffix(1);
    write(line);
    rest.remove_prefix(end + 1);
    const std::size_t start = rest.find_first_not_of(" \t");
    if (rest[start] == '*') {
      new_line();
      write(" ");
      rest.remove_prefix(start);
    } else {
      out_ += '\n';
    }
  }
  write(rest);
}

}  // namespace offtrace::syntax
