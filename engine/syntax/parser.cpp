// The parser's entry points, and what its rules share: tokens, errors, limits, lists and layout.
#include "engine/syntax/parser.h"

#include <fmt/core.h>

#include "engine/syntax/grammar.h"
#include "engine/syntax/literals.h"

namespace offtrace::syntax {
namespace {

LexedFile lex_within_limit(std::string_view source) {
  if (source.size() > kMaxSourceBytes) {
    throw LimitError(
        fmt::format("the file is larger than the limit of {} MiB", kMaxSourceBytes >> 20), 1);
  }
  return lex(source);
}

std::string describe(const Token& token) {
  constexpr std::size_t kLongest = 30;
  const std::string_view spelling = spelling_of(token.tag);
  if (has_fixed_spelling(token.tag)) return fmt::format("token \"{}\"", spelling);
  if (token.tag == Tag::End) return std::string(spelling);
  if (token.tag == Tag::BadCharacter) {
    return fmt::format("character 0x{:02X}", static_cast<unsigned char>(token.text[0]));
  }
  std::string_view text = token.text;
  if (token.tag == Tag::QuotedString) {
    text = text.substr(text.find(text.back()) + 1);
    text.remove_suffix(1);
  }
  std::string shown;
  if (token.tag == Tag::Variable) {
    shown = "$";
    text.remove_prefix(1);
  }
  append_escaped(shown, text.substr(0, kLongest), '"');
  return fmt::format("{} \"{}{}\"", spelling, shown, text.size() > kLongest ? "..." : "");
}

// The innermost bracket that is still open at the end of the file, if any.
const Token* find_unclosed(const std::vector<Token>& tokens) {
  int closed = 0;
  for (auto token = tokens.rbegin(); token != tokens.rend(); ++token) {
    if (!has_fixed_spelling(token->tag)) continue;
    const char last = token->text.back();
    if (token->text == ")" || last == ']' || last == '}') ++closed;
    if ((last == '(' || last == '[' || last == '{') && closed-- == 0) return &*token;
  }
  return nullptr;
}

}  // namespace

Node parse(std::string_view source) {
  return Parser(source, false).file();
}

Node parse(std::string_view source, std::vector<Diagnostic>& diagnostics) {
  Parser parser(source, false);
  Node file = parser.file();
  diagnostics = parser.take_diagnostics();
  return file;
}

Node parse_with_layout(std::string_view source) {
  return Parser(source, true).file();
}

Parser::Parser(std::string_view source, bool keep_layout)
    : file_(lex_within_limit(source)), keep_layout_(keep_layout) {}

Node Parser::file() {
  Node file{.kind = Kind::File, .line = 1, .text = std::string(file_.settings)};
  if (keep_layout_ && !file_.shebang.empty()) add(file, leaf(Kind::Shebang, file_.shebang));
  statements(file);
  if (!at(Tag::End)) unexpected(Tag::End);
  if (rejection_) throw FatalError(*rejection_);
  file.end_line = line();
  return file;
}

const Token& Parser::expect(Tag tag) {
  if (!at(tag)) unexpected(tag);
  return take();
}

std::string_view Parser::expect_word() {
  if (!at_word()) unexpected(Tag::Identifier);
  return take().text;
}

void Parser::expect_terminator() {
  if (!accept(Tag::CloseTag)) expect(Tag::Semicolon);
}

void Parser::unexpected(std::optional<Tag> expected) const {
  if (at(Tag::UnclosedComment)) fail(fmt::format("Unterminated comment starting line {}", line()));
  if (const Token* open = at(Tag::End) ? find_unclosed(file_.tokens) : nullptr) {
    const std::string where = open->line == line() ? "" : fmt::format(" on line {}", open->line);
    fail(fmt::format("Unclosed '{}'{}", open->text.back(), where));
  }
  std::string message = "syntax error, unexpected " + describe(peek());
  if (expected) {
    const std::string_view quote = has_fixed_spelling(*expected) ? "\"" : "";
    message += fmt::format(", expecting {0}{1}{0}", quote, spelling_of(*expected));
  }
  fail(message);
}

void Parser::fail(const std::string& message) const {
  throw SyntaxError(message, line());
}

void Parser::reject_later(const std::string& message) {
  if (!rejection_) rejection_.emplace(message, line(), /*has_stack_trace=*/true);
}

void Parser::deprecate(std::string message) {
  diagnostics_.push_back({std::move(message), line()});
}

Parser::Nesting::Nesting(Parser& parser) : parser_(parser), outer_height_(parser.height_) {
  if (parser.nesting_ == kMaxNesting) {
    throw LimitError(fmt::format("code is nested deeper than the limit of {} levels", kMaxNesting),
                     parser.line());
  }
  parser.height_ = ++parser.nesting_;
}

Parser::Nesting::~Nesting() {
  --parser_.nesting_;
  parser_.height_ = std::max(parser_.height_, outer_height_);
}

void Parser::add_link() {
  if (++height_ <= kMaxHeight) return;
  throw LimitError(
      fmt::format("a chain of operators or branches is longer than the limit of {}", kMaxHeight),
      line());
}

Node Parser::finish(Node& node) const {
  node.end_line = std::max(node.line, position_ == 0 ? 1 : file_.tokens[position_ - 1].line);
  return std::move(node);
}

Node Parser::leaf(Kind kind, std::string_view text) const {
  const std::uint32_t where = position_ == 0 ? 1 : file_.tokens[position_ - 1].line;
  return {.kind = kind, .line = where, .end_line = where, .text = std::string(text)};
}

bool Parser::starts_line() const {
  if (!keep_layout_ || position_ == 0) return false;
  const std::string_view previous = file_.tokens[position_ - 1].text;
  return std::find(previous.data() + previous.size(), peek().text.data(), '\n') !=
         peek().text.data();
}

// A comment that stands where the tree has no place for one waits for the next statement.
Node Parser::trivia_since(std::size_t first_token) {
  Node taken{.kind = Kind::List};
  if (!keep_layout_) return taken;
  for (; next_trivia_ < file_.trivia.size() && file_.trivia[next_trivia_].next_token <= position_;
       ++next_trivia_) {
    waiting_.push_back(file_.trivia[next_trivia_]);
  }
  const auto first =
      std::partition_point(waiting_.begin(), waiting_.end(),
                           [&](const Trivia& trivia) { return trivia.next_token < first_token; });
  for (auto trivia = first; trivia != waiting_.end(); ++trivia) {
    if (!trivia->comment.empty()) {
      Node& comment = taken.children.emplace_back(leaf(Kind::Comment, trivia->comment));
      if (trivia->trailing) comment.set(Flag::Trailing);
    } else if (trivia->next_token == position_) {
      taken.children.push_back(leaf(Kind::BlankLine, ""));
    }
  }
  waiting_.erase(first, waiting_.end());
  return taken;
}

void Parser::take_trivia(Node& list, std::size_t first_token) {
  if (keep_layout_) attach(list, trivia_since(first_token));
}

void Parser::attach(Node& node, Node trivia) {
  for (Node& item : trivia.children) {
    const bool is_inline = item.text.starts_with("/*") && item.text.find('\n') == std::string::npos;
    if (item.is(Kind::Comment) && !is_inline) node.set(Flag::Multiline);
    node.children.push_back(std::move(item));
  }
}

Node Parser::prefixed(Kind kind, Rule operand) {
  Node node = begin(kind);
  take();
  add(node, (this->*operand)());
  return finish(node);
}

Node Parser::separated(Kind kind, Rule item, Tag separator) {
  Node list = begin(kind);
  do {
    list.children.push_back((this->*item)());
  } while (accept(separator));
  return finish(list);
}

Node Parser::enclosed(Kind kind, Tag open, Rule item, Tag close) {
  Node list = begin(kind);
  expect(open);
  const std::size_t inside = position_;
  if (!at(close) && starts_line()) list.set(Flag::Multiline);
  while (!at(close)) {
    take_trivia(list, inside);
    list.children.push_back((this->*item)());
    if (!accept(Tag::Comma)) break;
  }
  take_trivia(list, inside);
  expect(close);
  return finish(list);
}

}  // namespace offtrace::syntax
