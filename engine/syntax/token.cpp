// Looks up keywords and symbols in the token table.
#include "engine/syntax/token.h"

#include <array>

#include "engine/syntax/characters.h"

namespace offtrace::syntax {
namespace {

#define ROW(name, spelling) std::string_view(spelling),
constexpr std::array kTokenSpellings = {OFFTRACE_TOKENS(ROW)};
#undef ROW

// The rows that start with one character, which the table keeps together.
struct Rows {
  std::uint8_t begin = 0;
  std::uint8_t end = 0;
};

constexpr std::array<Rows, 256> index_by_first_character(Tag first, Tag last) {
  std::array<Rows, 256> index{};
  for (auto row = static_cast<std::uint8_t>(first); row <= static_cast<std::uint8_t>(last); ++row) {
    Rows& rows = index[static_cast<unsigned char>(kTokenSpellings[row][0])];
    if (rows.end == 0) rows.begin = row;
    rows.end = row + 1;
  }
  return index;
}

constexpr auto kSymbols = index_by_first_character(Tag::OpenParen, Tag::Colon);
constexpr auto kKeywords = index_by_first_character(Tag::HaltCompiler, Tag::Yield);

}  // namespace

std::string_view spelling_of(Tag tag) {
  return kTokenSpellings[static_cast<std::size_t>(tag)];
}

Tag find_keyword(std::string_view word) {
  const Rows rows = kKeywords[static_cast<unsigned char>(to_lower(word[0]))];
  for (std::size_t row = rows.begin; row < rows.end; ++row) {
    if (equal_ignoring_case(word, kTokenSpellings[row])) return static_cast<Tag>(row);
  }
  return Tag::Identifier;
}

Tag find_symbol(std::string_view text) {
  const Rows rows = kSymbols[static_cast<unsigned char>(text[0])];
  for (std::size_t row = rows.begin; row < rows.end; ++row) {
    const std::string_view symbol = kTokenSpellings[row];
    if (symbol.size() == 1 || text.starts_with(symbol)) return static_cast<Tag>(row);
  }
  return Tag::BadCharacter;
}

}  // namespace offtrace::syntax
