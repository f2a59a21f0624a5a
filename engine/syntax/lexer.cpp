// The lexer: inline HTML, then code, then the insides of strings.
#include "engine/syntax/lexer.h"

#include <algorithm>
#include <utility>

#include "engine/syntax/characters.h"
#include "engine/syntax/literals.h"

namespace offtrace::syntax {
namespace {

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}

  LexedFile run() && {
    file_.tokens.reserve(source_.size() / 3 + 4);
    skip_shebang();
    scan_html();
    while (position_ < source_.size()) {
      if (open_.empty() || open_.back().closer == Tag::CloseBrace) {
        scan_code();
      } else {
        scan_string_content();
      }
    }
    emit(Tag::End, position_);
    return std::move(file_);
  }

 private:
  // A brace or a string that has not been closed yet. Each may hold the other.
  struct Opening {
    Tag closer;
    std::string_view label;  // of a heredoc
    bool interpolates = true;
  };

  char at(std::size_t index) const { return index < source_.size() ? source_[index] : '\0'; }

  bool reads(std::size_t index, std::string_view word) const {
    return index <= source_.size() && equal_ignoring_case(source_.substr(index, word.size()), word);
  }

  template <typename Predicate>
  std::size_t skip(std::size_t index, Predicate accepts) const {
    while (index < source_.size() && accepts(source_[index])) ++index;
    return index;
  }

  std::size_t skip_newline(std::size_t index) const {
    if (at(index) == '\r' && at(index + 1) == '\n') return index + 2;
    return is_newline(at(index)) ? index + 1 : index;
  }

  // Moves to `end`, counting the lines on the way.
  void advance(std::size_t end) {
    for (; position_ < end; ++position_) {
      const char c = source_[position_];
      if (c == '\n' || (c == '\r' && at(position_ + 1) != '\n')) ++line_;
    }
  }

  void emit(Tag tag, std::size_t end) {
    file_.tokens.push_back({tag, line_, source_.substr(position_, end - position_)});
    advance(end);
    last_line_ = line_;
  }

  Tag tag_before(std::size_t distance) const {
    const std::size_t count = file_.tokens.size();
    return distance <= count ? file_.tokens[count - distance].tag : Tag::End;
  }

  void skip_shebang() {
    if (!source_.starts_with("#!")) return;
    advance(std::min(source_.find('\n'), source_.size() - 1) + 1);
    file_.shebang = source_.substr(0, position_);
    first_line_ = line_;
  }

  // `php -n` has short open tags on. An XML declaration is never meant as one.
  void scan_html() {
    std::size_t open = source_.find("<?", position_);
    while (open != std::string_view::npos && reads(open, "<?xml")) {
      open = source_.find("<?", open + 1);
    }
    open = std::min(open, source_.size());
    if (open > position_) emit(Tag::InlineHtml, open);
    if (open == source_.size()) return;
    if (at(open + 2) == '=') return emit(Tag::OpenEcho, open + 3);
    const char after = at(open + 5);
    const bool is_long = reads(open, "<?php") &&
                         (is_blank(after) || is_newline(after) || open + 5 == source_.size());
    advance(open + (is_long ? 5 : 2));
    last_line_ = 0;
  }

  void scan_code() {
    const char c = source_[position_];
    const char next = at(position_ + 1);
    if (is_blank(c) || is_newline(c)) return scan_whitespace();
    if (c == '$' && starts_name(next)) return scan_variable();
    if (is_digit(c) || (c == '.' && is_digit(next))) return scan_number();
    if (starts_comment(position_)) return scan_comment();
    if (scan_string_start(to_lower(c) == 'b' ? position_ + 1 : position_)) return;
    if (starts_name(c) || (c == '\\' && starts_name(next))) return scan_name();
    if (c == '(' && scan_cast()) return;
    if (c == '?' && next == '>') {
      emit(Tag::CloseTag, skip_newline(position_ + 2));
      if (!scan_halted_data()) scan_html();
      return;
    }
    scan_symbol();
  }

  void scan_whitespace() {
    const std::uint32_t start = line_;
    advance(skip(position_, [](char c) { return is_blank(c) || is_newline(c); }));
    if (line_ > start + 1) file_.trivia.push_back({.next_token = file_.tokens.size()});
  }

  bool starts_comment(std::size_t index) const {
    const char next = at(index + 1);
    return at(index) == '#' ? next != '[' : at(index) == '/' && (next == '/' || next == '*');
  }

  // Returns npos for a block comment that never ends.
  std::size_t end_of_comment(std::size_t index) const {
    if (reads(index, "/*")) {
      const std::size_t close = source_.find("*/", index + 2);
      return close == std::string_view::npos ? close : close + 2;
    }
    while (index < source_.size() && !is_newline(source_[index]) && !reads(index, "?>")) ++index;
    return index;
  }

  void scan_comment() {
    const std::size_t end = end_of_comment(position_);
    if (end == std::string_view::npos) return emit(Tag::UnclosedComment, source_.size());
    std::string_view text = source_.substr(position_, end - position_);
    while (is_blank(text.back())) text.remove_suffix(1);
    const bool is_first = file_.tokens.size() == (tag_before(1) == Tag::InlineHtml ? 1 : 0);
    const std::string_view body =
        text.substr(std::min(text.find_first_not_of("/ \t"), text.size()));
    if (line_ == first_line_ && is_first && body.starts_with("offtrace:")) {
      file_.settings = body;
    } else {
      file_.trivia.push_back({text, file_.tokens.size(), line_ == last_line_});
    }
    advance(end);
  }

  void scan_variable() { emit(Tag::Variable, skip(position_ + 1, continues_name)); }

  // An underscore may stand between two digits.
  std::size_t skip_digits(std::size_t index, unsigned base) const {
    while (digit_value(at(index)) < base) {
      ++index;
      if (at(index) == '_' && digit_value(at(index + 1)) < base) ++index;
    }
    return index;
  }

  std::size_t end_of_integer(std::size_t index) const {
    const unsigned base = at(index) == '0' ? base_of_prefix(at(index + 1)) : 0;
    if (digit_value(at(index + 2)) < base) return skip_digits(index + 2, base);
    return skip_digits(index, 10);
  }

  void scan_number() {
    const std::size_t integer_end = end_of_integer(position_);
    std::size_t end = integer_end;
    if (end == skip_digits(position_, 10)) {
      if (at(end) == '.') end = skip_digits(end + 1, 10);
      const std::size_t exponent = end + (at(end + 1) == '+' || at(end + 1) == '-' ? 2 : 1);
      if (to_lower(at(end)) == 'e' && is_digit(at(exponent))) end = skip_digits(exponent, 10);
    }
    emit(end == integer_end ? Tag::Integer : Tag::Float, end);
  }

  void scan_name() {
    const bool is_member = tag_before(1) == Tag::Arrow || tag_before(1) == Tag::NullsafeArrow;
    const std::size_t word_end = skip(position_, continues_name);
    if (is_member && word_end > position_) return emit(Tag::Identifier, word_end);
    std::size_t end = word_end;
    while (at(end) == '\\' && starts_name(at(end + 1))) end = skip(end + 1, continues_name);
    if (end != word_end) return emit(Tag::QualifiedName, end);

    const Tag tag = find_keyword(source_.substr(position_, end - position_));
    if (tag == Tag::Yield) {
      const std::size_t from = skip_trivia(end);
      if (reads(from, "from") && !continues_name(at(from + 4))) {
        return emit(Tag::YieldFrom, from + 4);
      }
    } else if (is_keyword(tag) && reads(end, "(set)")) {
      if (tag == Tag::Public) return emit(Tag::PublicSet, end + 5);
      if (tag == Tag::Protected) return emit(Tag::ProtectedSet, end + 5);
      if (tag == Tag::Private) return emit(Tag::PrivateSet, end + 5);
    }
    emit(tag, end);
  }

  std::size_t skip_trivia(std::size_t index) const {
    while (true) {
      index = skip(index, [](char c) { return is_blank(c) || is_newline(c); });
      if (!starts_comment(index)) return index;
      index = std::min(end_of_comment(index), source_.size());
    }
  }

  bool scan_cast() {
    const std::size_t start = skip(position_ + 1, is_blank);
    const std::size_t end = skip(start, starts_name);
    const std::size_t close = skip(end, is_blank);
    if (at(close) != ')' || !find_cast(source_.substr(start, end - start))) return false;
    emit(Tag::Cast, close + 1);
    return true;
  }

  void scan_symbol() {
    const Tag tag = find_symbol(source_.substr(position_));
    emit(tag, position_ + (tag == Tag::BadCharacter ? 1 : spelling_of(tag).size()));
    if (tag == Tag::OpenBrace) open_.push_back({Tag::CloseBrace});
    if (tag == Tag::Backtick) open_.push_back({Tag::Backtick});
    if (tag == Tag::CloseBrace && !open_.empty()) open_.pop_back();
    if (tag == Tag::Semicolon) scan_halted_data();
  }

  // What follows `__halt_compiler();` is data.
  bool scan_halted_data() {
    if (tag_before(4) != Tag::HaltCompiler || tag_before(3) != Tag::OpenParen) return false;
    if (position_ < source_.size()) emit(Tag::InlineHtml, source_.size());
    return true;
  }

  bool starts_interpolation(std::size_t index) const {
    const char next = at(index + 1);
    return at(index) == '$' ? starts_name(next) || next == '{' : at(index) == '{' && next == '$';
  }

  // `quote` is where the string starts, after any `b` prefix.
  bool scan_string_start(std::size_t quote) {
    const char delimiter = at(quote);
    if (delimiter == '<') return scan_heredoc_start(quote);
    if (delimiter != '\'' && delimiter != '"') return false;
    for (std::size_t index = quote + 1; index < source_.size(); ++index) {
      if (source_[index] == delimiter) {
        emit(Tag::QuotedString, index + 1);
        return true;
      }
      if (source_[index] == '\\') {
        ++index;
      } else if (delimiter == '"' && starts_interpolation(index)) {
        emit(Tag::DoubleQuote, quote + 1);
        open_.push_back({Tag::DoubleQuote});
        return true;
      }
    }
    emit(Tag::UnclosedString, source_.size());
    return true;
  }

  bool scan_heredoc_start(std::size_t index) {
    if (!reads(index, "<<<")) return false;
    index = skip(index + 3, is_blank);
    const char quote = at(index);
    const bool quoted = quote == '\'' || quote == '"';
    if (quoted) ++index;
    if (!starts_name(at(index))) return false;
    std::size_t end = skip(index, continues_name);
    const std::string_view label = source_.substr(index, end - index);
    if (quoted && at(end++) != quote) return false;
    if (!is_newline(at(end))) return false;
    emit(Tag::HeredocStart, skip_newline(end));
    open_.push_back({Tag::HeredocEnd, label, quote != '\''});
    return true;
  }

  // The end of the token that closes the string at `index`, or 0 if it goes on.
  std::size_t end_of_closer(const Opening& string, std::size_t index) const {
    if (string.closer == Tag::DoubleQuote) return at(index) == '"' ? index + 1 : 0;
    if (string.closer == Tag::Backtick) return at(index) == '`' ? index + 1 : 0;
    if (!is_newline(source_[index - 1])) return 0;
    const std::size_t label = skip(index, is_blank);
    const std::size_t end = label + string.label.size();
    return source_.substr(label).starts_with(string.label) && !continues_name(at(end)) ? end : 0;
  }

  void scan_string_content() {
    const Opening string = open_.back();
    std::size_t index = position_;
    while (index < source_.size() && end_of_closer(string, index) == 0 &&
           !(string.interpolates && starts_interpolation(index))) {
      index += string.interpolates && source_[index] == '\\' ? 2 : 1;
    }
    if (index > position_) return emit(Tag::StringPart, std::min(index, source_.size()));
    if (const std::size_t end = end_of_closer(string, index); end != 0) {
      open_.pop_back();
      return emit(string.closer, end);
    }
    scan_interpolation();
  }

  void scan_interpolation() {
    if (at(position_) == '{') {
      open_.push_back({Tag::CloseBrace});
      return emit(Tag::OpenInterpolation, position_ + 1);
    }
    if (at(position_ + 1) == '{') {
      open_.push_back({Tag::CloseBrace});
      emit(Tag::DollarBrace, position_ + 2);
      const std::size_t end = skip(position_, continues_name);
      if (starts_name(at(position_)) && (at(end) == '}' || at(end) == '[')) {
        emit(Tag::StringVariable, end);
      }
      return;
    }
    scan_variable();
    if (at(position_) == '[') return scan_string_offset();
    const bool nullsafe = at(position_) == '?';
    const std::size_t arrow = position_ + (nullsafe ? 1 : 0);
    if (reads(arrow, "->") && starts_name(at(arrow + 2))) {
      emit(nullsafe ? Tag::NullsafeArrow : Tag::Arrow, arrow + 2);
      emit(Tag::Identifier, skip(position_, continues_name));
    }
  }

  void scan_string_offset() {
    emit(Tag::OpenBracket, position_ + 1);
    if (at(position_) == '-') emit(Tag::Minus, position_ + 1);
    if (is_digit(at(position_))) {
      emit(Tag::StringOffset, end_of_integer(position_));
    } else if (starts_name(at(position_))) {
      emit(Tag::Identifier, skip(position_, continues_name));
    } else if (at(position_) == '$' && starts_name(at(position_ + 1))) {
      scan_variable();
    }
    if (at(position_) == ']') emit(Tag::CloseBracket, position_ + 1);
  }

  std::string_view source_;
  std::size_t position_ = 0;
  std::uint32_t line_ = 1;
  std::uint32_t first_line_ = 1;  // after any shebang
  std::uint32_t last_line_ = 0;   // where the last token ended
  std::vector<Opening> open_;
  LexedFile file_;
};

}  // namespace

LexedFile lex(std::string_view source) {
  return Lexer(source).run();
}

std::size_t count_tokens(std::string_view source) {
  const LexedFile file = lex(source);
  // To token_get_all(), a shebang is inline HTML, and one token with any that follows it.
  const bool lone_shebang = !file.shebang.empty() && file.tokens.front().tag != Tag::InlineHtml;
  return file.tokens.size() - 1 + (lone_shebang ? 1 : 0);
}

}  // namespace offtrace::syntax
