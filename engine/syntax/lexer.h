// Splits PHP source into tokens.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "engine/syntax/token.h"

namespace offtrace::syntax {

// A comment, or a blank line between tokens.
struct Trivia {
  std::string_view comment;  // empty for a blank line
  std::size_t next_token = 0;
  bool trailing = false;  // it starts on the line where the token before it ends
};

struct LexedFile {
  std::string_view shebang;   // with its line ending
  std::string_view settings;  // the `offtrace: ...` of a comment on the first line
  std::vector<Token> tokens;  // the last is End
  std::vector<Trivia> trivia;
};

// Accepts any bytes: what is not PHP becomes a token that the parser rejects.
LexedFile lex(std::string_view source);

// The size of a program: what token_get_all() returns, less whitespace, comments and open tags.
std::size_t count_tokens(std::string_view source);

}  // namespace offtrace::syntax
