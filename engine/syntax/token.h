// The tokens of PHP. They split a file as token_get_all() does, less whitespace and comments.
#pragma once

#include <cstdint>
#include <string_view>

namespace offtrace::syntax {

// Name, and what an error message calls it.
// clang-format off
#define OFFTRACE_TOKEN_CLASSES(X)                                                                  \
  X(End, "end of file") X(BadCharacter, "character") X(UnclosedComment, "unterminated comment")    \
  X(UnclosedString, "unterminated string") X(InlineHtml, "inline HTML")                            \
  X(Variable, "variable") X(Identifier, "identifier") X(QualifiedName, "qualified name")           \
  X(Integer, "integer") X(Float, "floating-point number") X(QuotedString, "string")                \
  X(StringPart, "string content") X(StringOffset, "number") X(StringVariable, "variable name")     \
  X(HeredocStart, "heredoc start") X(HeredocEnd, "heredoc end") X(Cast, "cast")

// Name and spelling. Of two symbols with the same start, the longer comes first.
#define OFFTRACE_TOKEN_SYMBOLS(X)                                                                  \
  X(OpenParen, "(") X(CloseParen, ")") X(OpenBracket, "[") X(CloseBracket, "]")                    \
  X(OpenBrace, "{") X(CloseBrace, "}") X(Semicolon, ";") X(Comma, ",") X(Tilde, "~") X(At, "@")    \
  X(DoubleQuote, "\"") X(Backtick, "`") X(Backslash, "\\") X(Dollar, "$") X(OpenAttribute, "#[")   \
  X(Identical, "===") X(Equal, "==") X(DoubleArrow, "=>") X(Assign, "=")                           \
  X(NotIdentical, "!==") X(NotEqual, "!=") X(Not, "!")                                             \
  X(Spaceship, "<=>") X(ShiftLeftAssign, "<<=") X(ShiftLeft, "<<") X(LessOrEqual, "<=")            \
  X(LessGreater, "<>") X(Less, "<")                                                                \
  X(ShiftRightAssign, ">>=") X(ShiftRight, ">>") X(GreaterOrEqual, ">=") X(Greater, ">")           \
  X(Increment, "++") X(PlusAssign, "+=") X(Plus, "+")                                              \
  X(Decrement, "--") X(MinusAssign, "-=") X(Arrow, "->") X(Minus, "-")                             \
  X(PowerAssign, "**=") X(Power, "**") X(StarAssign, "*=") X(Star, "*")                            \
  X(SlashAssign, "/=") X(Slash, "/") X(PercentAssign, "%=") X(Percent, "%")                        \
  X(Ellipsis, "...") X(DotAssign, ".=") X(Dot, ".") X(CaretAssign, "^=") X(Caret, "^")             \
  X(DoubleAmpersand, "&&") X(AmpersandAssign, "&=") X(Ampersand, "&")                              \
  X(DoubleBar, "||") X(BarAssign, "|=") X(Pipe, "|>") X(Bar, "|")                                  \
  X(CoalesceAssign, "?\?=") X(Coalesce, "??") X(NullsafeArrow, "?->") X(Question, "?")             \
  X(DoubleColon, "::") X(Colon, ":")

// Tokens that the lexer makes by rules of their own.
#define OFFTRACE_TOKEN_SPECIALS(X)                                                                 \
  X(OpenEcho, "<?=") X(CloseTag, "?>") X(OpenInterpolation, "{$") X(DollarBrace, "${")             \
  X(YieldFrom, "yield from") X(PublicSet, "public(set)") X(ProtectedSet, "protected(set)")         \
  X(PrivateSet, "private(set)")

// In alphabetical order.
#define OFFTRACE_TOKEN_KEYWORDS(X)                                                                 \
  X(HaltCompiler, "__halt_compiler") X(Abstract, "abstract") X(And, "and") X(Array, "array")       \
  X(As, "as") X(Break, "break") X(Callable, "callable") X(Case, "case") X(Catch, "catch")          \
  X(Class, "class") X(Clone, "clone") X(Const, "const") X(Continue, "continue")                    \
  X(Declare, "declare") X(Default, "default") X(Die, "die") X(Do, "do") X(Echo, "echo")            \
  X(Else, "else") X(ElseIf, "elseif") X(Empty, "empty") X(EndDeclare, "enddeclare")                \
  X(EndFor, "endfor") X(EndForeach, "endforeach") X(EndIf, "endif") X(EndSwitch, "endswitch")      \
  X(EndWhile, "endwhile") X(Eval, "eval") X(Exit, "exit") X(Extends, "extends") X(Final, "final")  \
  X(Finally, "finally") X(Fn, "fn") X(For, "for") X(Foreach, "foreach") X(Function, "function")    \
  X(Global, "global") X(Goto, "goto") X(If, "if") X(Implements, "implements")                      \
  X(Include, "include") X(IncludeOnce, "include_once") X(InstanceOf, "instanceof")                 \
  X(InsteadOf, "insteadof") X(Interface, "interface") X(Isset, "isset") X(List, "list")            \
  X(Match, "match") X(Namespace, "namespace") X(New, "new") X(Or, "or") X(Print, "print")          \
  X(Private, "private") X(Protected, "protected") X(Public, "public") X(Readonly, "readonly")      \
  X(Require, "require") X(RequireOnce, "require_once") X(Return, "return") X(Static, "static")     \
  X(Switch, "switch") X(Throw, "throw") X(Trait, "trait") X(Try, "try") X(Unset, "unset")          \
  X(Use, "use") X(Var, "var") X(While, "while") X(Xor, "xor") X(Yield, "yield")

#define OFFTRACE_TOKENS(X)                                                                         \
  OFFTRACE_TOKEN_CLASSES(X) OFFTRACE_TOKEN_SYMBOLS(X) OFFTRACE_TOKEN_SPECIALS(X)                   \
  OFFTRACE_TOKEN_KEYWORDS(X)
// clang-format on

#define OFFTRACE_ENUMERATOR(name, ...) name,
enum class Tag : std::uint8_t { OFFTRACE_TOKENS(OFFTRACE_ENUMERATOR) };
#undef OFFTRACE_ENUMERATOR

struct Token {
  Tag tag = Tag::End;
  std::uint32_t line = 0;
  std::string_view text;  // points into the source
};

constexpr bool is_keyword(Tag tag) {
  return tag >= Tag::HaltCompiler;
}

// Whether all tokens with this tag read the same, as against names and literals.
constexpr bool has_fixed_spelling(Tag tag) {
  return tag > Tag::Cast;
}

std::string_view spelling_of(Tag tag);

// The keyword that `word` spells in any case, or Identifier.
Tag find_keyword(std::string_view word);

// The longest symbol at the start of `text`, or BadCharacter.
Tag find_symbol(std::string_view text);

}  // namespace offtrace::syntax
