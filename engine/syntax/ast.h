// The syntax tree that the parser, printer, compiler, generator, mutators and reducer share.
//
// Every node has the same type and is a plain value, so a pass can walk, copy or replace any part
// of a program without knowing the grammar. The table below gives each kind its children.
// Parentheses and the choice between equivalent spellings are not kept: the printer decides them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace offtrace::syntax {

enum class Category : std::uint8_t { Part, Type, Expression, Statement, Member };

// Notation: "text" is the node's text, [...] its children in order. `x?` is x or a None node,
// `x...` is any number of children, and `List<x>` is one List node that holds them.
// A body is always a Block, with or without braces in the source.
//
//   argument  expression, Spread, NamedArgument, or either placeholder
//   element   expression, Pair, ByReference, Spread, or None for a skipped place
//   class     Name (also self, parent, static), expression, or ClassLike after `new`
//   member    Identifier, or an expression that gives the name
//   type      Name (also int, array, ...), NullableType, UnionType or IntersectionType
// clang-format off
#define OFFTRACE_NODE_KINDS(X)                                                                     \
  X(None, Part)                      /* an absent optional child */                                \
  X(List, Part)                      /* [anything...] */                                           \
  X(File, Part)                      /* [statement...] */                                          \
  X(Name, Part)                      /* "as written, with any backslashes" */                      \
  X(Identifier, Part)                /* "name" of a member */                                      \
  X(Pair, Part)                      /* [key, value or ByReference] */                             \
  X(ByReference, Part)               /* [place] */                                                 \
  X(Spread, Part)                    /* [expression] */                                            \
  X(NamedArgument, Part)             /* "name" [expression or ArgumentPlaceholder] */              \
  X(CallablePlaceholder, Part)       /* the dots of f(...) and f(1, ...) */                        \
  X(ArgumentPlaceholder, Part)       /* the question mark of f(?, 1) */                            \
  X(Parameter, Part)                 /* "name" [type?, default?, List<Hook>?], flags */            \
  X(Declarator, Part)                /* "name" [initializer?] */                                   \
  X(Case, Part)                      /* [value? (None is default), Block] */                       \
  X(MatchArm, Part)                  /* [List<condition> (empty is default), result] */            \
  X(Catch, Part)                     /* [List<Name>, Variable?, Block] */                          \
  X(Hook, Part)                      /* "get" [List<Parameter>?, Block or expression?], flags */   \
  X(Import, Part)                    /* "function", "const" or "" [Name, Identifier? alias] */     \
  X(TraitAlias, Part)                /* [Name?, Identifier, Identifier? alias], flags */           \
  X(TraitPrecedence, Part)           /* [Name, Identifier, List<Name> insteadof] */                \
  X(Attribute, Part)                 /* [Name, List<argument>?] */                                 \
  X(Attributed, Part)                /* [List<List<Attribute>> groups, what they are on] */        \
  /* The next four come only from parse_with_layout(), for the printer. */                         \
  X(Comment, Part)                   /* "as written", in a list or after an operator's operands */ \
  X(BlankLine, Part)                 /* likewise */                                                \
  X(Shebang, Part)                   /* "the first line of a script" */                            \
  X(Verbatim, Expression)            /* "a string literal or heredoc as written" */                \
  X(NullableType, Type)              /* [type] */                                                  \
  X(UnionType, Type)                 /* [type...] */                                               \
  X(IntersectionType, Type)          /* [type...] */                                               \
  X(Integer, Expression)             /* "spelling", never negative, fits 64 bits */                \
  X(Float, Expression)               /* "spelling", never negative */                              \
  X(String, Expression)              /* "the bytes, escapes resolved" */                           \
  X(Interpolation, Expression)       /* [String or expression...] */                               \
  X(ShellCommand, Expression)        /* [String or expression...] */                               \
  X(Constant, Expression)            /* "name", also true, false, null and __LINE__ */             \
  X(Variable, Expression)            /* "name" without the dollar sign */                          \
  X(VariableVariable, Expression)    /* [expression] */                                            \
  X(Array, Expression)               /* [element...], also list() as a target */                   \
  X(Index, Expression)               /* [base, key?] */                                            \
  X(Property, Expression)            /* [object, member], Nullsafe */                              \
  X(StaticProperty, Expression)      /* [class, member] */                                         \
  X(ClassConstant, Expression)       /* [class, member], also ::class */                           \
  X(Call, Expression)                /* [Name or expression, List<argument>] */                    \
  X(MethodCall, Expression)          /* [object, member, List<argument>], Nullsafe */              \
  X(StaticCall, Expression)          /* [class, member, List<argument>] */                         \
  X(New, Expression)                 /* [class, List<argument>] */                                 \
  X(Unary, Expression)               /* op [operand]: signs, casts, @, clone, print, ++ ... */     \
  X(Binary, Expression)              /* op [left, right], also &&, ||, ?? and |> */                \
  X(Assign, Expression)              /* [place or Array, value] */                                 \
  X(AssignReference, Expression)     /* [place, place or call] */                                  \
  X(CompoundAssign, Expression)      /* op [place, value], also ??= */                             \
  X(Conditional, Expression)         /* [condition, then?, else] */                                \
  X(InstanceOf, Expression)          /* [expression, class] */                                     \
  X(Isset, Expression)               /* [place...] */                                              \
  X(Empty, Expression)               /* [expression] */                                            \
  X(Exit, Expression)                /* [argument...] */                                           \
  X(Include, Expression)             /* "include", "require_once", "eval" ... [expression] */      \
  X(Match, Expression)               /* [subject, List<MatchArm>] */                               \
  X(Yield, Expression)               /* [key?, value?] */                                          \
  X(Closure, Expression)             /* [List<Parameter>, type?, Block, List<used>], flags */      \
  X(ArrowFunction, Expression)       /* [List<Parameter>, type?, expression], flags */             \
  X(Block, Statement)                /* [statement...] */                                          \
  X(ExpressionStatement, Statement)  /* [expression] */                                            \
  X(Echo, Statement)                 /* [expression...] */                                         \
  X(InlineHtml, Statement)           /* "the bytes" */                                             \
  X(If, Statement)                   /* [condition, Block, Block or If?] */                        \
  X(While, Statement)                /* [condition, Block] */                                      \
  X(DoWhile, Statement)              /* [Block, condition] */                                      \
  X(For, Statement)                  /* [List<start>, List<condition>, List<step>, Block] */       \
  X(Foreach, Statement)              /* [subject, key?, place or ByReference or Array, Block] */   \
  X(Switch, Statement)               /* [subject, List<Case>] */                                   \
  X(Break, Statement)                /* [depth?] */                                                \
  X(Continue, Statement)             /* [depth?] */                                                \
  X(Return, Statement)               /* [value?] */                                                \
  X(Try, Statement)                  /* [Block, List<Catch>, Block? finally] */                    \
  X(Goto, Statement)                 /* "label" */                                                 \
  X(Label, Statement)                /* "label" */                                                 \
  X(Global, Statement)               /* [Variable or VariableVariable...] */                       \
  X(Static, Statement)               /* [Declarator...] */                                         \
  X(Unset, Statement)                /* [place...] */                                              \
  X(Const, Statement)                /* [Declarator...] */                                         \
  X(Declare, Statement)              /* [List<Declarator>, Block?] */                              \
  X(Namespace, Statement)            /* "name" [Block?] */                                         \
  X(Use, Statement)                  /* [Import...] */                                             \
  X(HaltCompiler, Statement)         /* "the bytes after it" */                                    \
  X(Function, Statement)             /* "name" [List<Parameter>, type?, Block], flags */           \
  /* "name" [Name? parent or an enum's type, List<Name> interfaces, List<member>], flags. */       \
  /* An interface lists what it extends under interfaces. An anonymous class has no name. */       \
  X(ClassLike, Statement)                                                                          \
  X(Method, Member)                  /* "name" [List<Parameter>, type?, Block?], flags */          \
  X(Properties, Member)              /* [type?, List<Declarator>, List<Hook>?], flags */           \
  X(ClassConstants, Member)          /* [type?, List<Declarator>], flags */                        \
  X(EnumCase, Member)                /* "name" [value?] */                                         \
  X(TraitUse, Member)                /* [List<Name>, List<TraitAlias or TraitPrecedence>] */

// Name and spelling. The low-precedence `and` and `or` parse to LogicalAnd and LogicalOr.
#define OFFTRACE_OPERATORS(X)                                                                      \
  X(None, "")                                                                                      \
  X(Add, "+") X(Subtract, "-") X(Multiply, "*") X(Divide, "/") X(Modulo, "%") X(Power, "**")       \
  X(Concat, ".") X(ShiftLeft, "<<") X(ShiftRight, ">>")                                            \
  X(BitAnd, "&") X(BitOr, "|") X(BitXor, "^")                                                      \
  X(Equal, "==") X(NotEqual, "!=") X(Identical, "===") X(NotIdentical, "!==")                      \
  X(Less, "<") X(LessOrEqual, "<=") X(Greater, ">") X(GreaterOrEqual, ">=") X(Spaceship, "<=>")    \
  X(LogicalAnd, "&&") X(LogicalOr, "||") X(LogicalXor, "xor") X(Coalesce, "??") X(Pipe, "|>")      \
  X(Plus, "+") X(Minus, "-") X(Not, "!") X(BitNot, "~") X(Silence, "@")                            \
  X(PreIncrement, "++") X(PreDecrement, "--") X(PostIncrement, "++") X(PostDecrement, "--")        \
  X(CastInt, "(int)") X(CastFloat, "(float)") X(CastString, "(string)") X(CastBool, "(bool)")      \
  X(CastArray, "(array)") X(CastObject, "(object)") X(CastVoid, "(void)")                          \
  X(Clone, "clone") X(Print, "print") X(Throw, "throw") X(YieldFrom, "yield from")
// clang-format on

#define OFFTRACE_ENUMERATOR(name, ...) name,
enum class Kind : std::uint8_t { OFFTRACE_NODE_KINDS(OFFTRACE_ENUMERATOR) };
enum class Operator : std::uint8_t { OFFTRACE_OPERATORS(OFFTRACE_ENUMERATOR) };
#undef OFFTRACE_ENUMERATOR

enum class Flag : std::uint32_t {
  Public = 1U << 0,
  Protected = 1U << 1,
  Private = 1U << 2,
  PublicSet = 1U << 3,
  ProtectedSet = 1U << 4,
  PrivateSet = 1U << 5,
  Static = 1U << 6,
  Abstract = 1U << 7,
  Final = 1U << 8,
  Readonly = 1U << 9,
  ByReference = 1U << 10,  // a parameter, or a function that returns by reference
  Variadic = 1U << 11,
  Nullsafe = 1U << 12,
  Interface = 1U << 13,  // a ClassLike with none of these three is a class
  Trait = 1U << 14,
  Enum = 1U << 15,
  // The rest come only from parse_with_layout(), for the printer.
  Parenthesized = 1U << 16,
  Multiline = 1U << 17,  // a list with an item on each line, or an operator that starts a line
  Trailing = 1U << 18,   // a comment on the line of what it follows
  Worded = 1U << 19,     // `and` or `or`
};

struct Node {
  Kind kind = Kind::None;
  Operator op = Operator::None;
  std::uint32_t flags = 0;
  std::uint32_t line = 0;      // of the first token, or a declaration's keyword; 0 if not parsed
  std::uint32_t end_line = 0;  // of the last token
  std::string text;
  std::vector<Node> children;

  bool is(Kind other) const { return kind == other; }
  bool present() const { return kind != Kind::None; }
  bool has(Flag flag) const { return (flags & static_cast<std::uint32_t>(flag)) != 0; }
  void set(Flag flag) { flags |= static_cast<std::uint32_t>(flag); }
  void clear(Flag flag) { flags &= ~static_cast<std::uint32_t>(flag); }

  Node& operator[](std::size_t index) { return children[index]; }
  const Node& operator[](std::size_t index) const { return children[index]; }

  // The same program, wherever it stood in its file.
  friend bool operator==(const Node& left, const Node& right);
};

std::string_view name_of(Kind kind);
Category category_of(Kind kind);
std::string_view spelling_of(Operator op);

}  // namespace offtrace::syntax
