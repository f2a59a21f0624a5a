// What the statements at the top of a file do when the file is loaded.
#pragma once

#include <algorithm>
#include <array>

#include "engine/syntax/ast.h"

namespace offtrace::syntax {

// `declare`, `namespace` and `use`, which have to come before any code that they apply to.
inline bool is_heading(const Node& statement) {
  return statement.is(Kind::Use) || (statement.is(Kind::Declare) && !statement[1].present()) ||
         (statement.is(Kind::Namespace) && !statement[0].present());
}

// Whether it does more than declare something.
inline bool runs_code(const Node& statement) {
  using enum Kind;
  if (statement.is(File) || statement.is(Block) || statement.is(Namespace))
    return std::ranges::any_of(statement.children, runs_code);
  constexpr std::array kInert = {None,    Function,  ClassLike, Attributed,  Const,
                                 Comment, BlankLine, Shebang,   HaltCompiler};
  return !is_heading(statement) && std::ranges::count(kInert, statement.kind) == 0;
}

}  // namespace offtrace::syntax
