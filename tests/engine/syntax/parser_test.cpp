// What the parser makes of source, and what it says about bad source.
#include "engine/syntax/parser.h"

#include <gmock/gmock.h>

#include <string>

#include "engine/syntax/lexer.h"
#include "engine/syntax/literals.h"
#include "engine/syntax/printer.h"

namespace offtrace::syntax {
namespace {

// A tree as `Kind:operator"text"(children)`.
std::string shape(const Node& node) {
  if (!node.present()) return "_";
  std::string text(node.op == Operator::None ? name_of(node.kind) : spelling_of(node.op));
  if (node.is(Kind::Variable)) return '$' + node.text;
  if (node.is(Kind::Integer)) return node.text;
  if (!node.text.empty()) text += '"' + node.text + '"';
  for (const Node& child : node.children) text += (&child == &node[0] ? "(" : " ") + shape(child);
  return node.children.empty() ? text : text + ")";
}

Node expression(const std::string& source) {
  return parse("<?php " + source + ";")[0][0];
}

std::string error_of(const std::string& source) {
  try {
    parse(source);
  } catch (const SyntaxError& error) {
    return std::to_string(error.line()) + ": " + error.what();
  }
  return "no error";
}

std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(Parser, BindsOperatorsAsPhpDoes) {
  const std::pair<const char*, const char*> cases[] = {
      {"1 + 2 * 3 - 4", "-(+(1 *(2 3)) 4)"},
      {"-2 ** 3 ** 4", "-(**(2 **(3 4)))"},
      {"1 . 2 + 3 << 4", ".(1 <<(+(2 3) 4))"},
      {"$a & 1 === 0", "&($a ===(1 0))"},
      {"!$a = 1 && 2", "!(Assign($a &&(1 2)))"},
      {"$a = 1 and 2", "&&(Assign($a 1) 2)"},
      {"!$a instanceof B", "!(InstanceOf($a Name\"B\"))"},
      {"$a ?? $b ?? 1", R"(??($a ??($b 1)))"},
      {"$a ?: $b ?: 1", "Conditional(Conditional($a _ $b) _ 1)"},
      {"1 . 2 |> $f == 3", "==(|>(.(1 2) $f) 3)"},
      {"1 + print 2 + 3", "+(1 print(+(2 3)))"},
      {"yield 1 => 2 or 3", "||(Yield(1 2) 3)"},
      {"clone ($a)->b", "clone(Property($a Identifier\"b\"))"},
      {"A::$b[0]()", "Call(Index(StaticProperty(Name\"A\" Identifier\"b\") 0) List)"},
      {"A::$b()", "StaticCall(Name\"A\" $b List)"},
      {"new $a->b(1)", "New(Property($a Identifier\"b\") List(1))"},
  };
  for (const auto& [source, expected] : cases) EXPECT_EQ(shape(expression(source)), expected);
}

TEST(Parser, TurnsStringsIntoBytesAndExpressions) {
  const std::pair<const char*, const char*> cases[] = {
      {R"('a\'\\\n')", R"(String"a'\\n")"},
      {R"("\x41\101\u{e9}\q\$")", "String\"AA\xC3\xA9\\q$\""},
      {R"("$a[0]$a[-1]$a[01]$a[b]")",
       R"(Interpolation(Index($a 0) Index($a -(1)) Index($a String"01") Index($a String"b")))"},
      {R"("{$b->c} ${d}")", R"(Interpolation(Property($b Identifier"c") String" " $d))"},
      {"<<<A\n  x\n\n   \\\"y\n  A", "String\"x\n\n \\\"y\""},
      {"<<<'A'\r\n$x\\n\r\nA", R"(String"$x\n")"},
      {"<<<A\n $a\n AB\n A", "Interpolation($a String\"\nAB\")"},
  };
  for (const auto& [source, expected] : cases) EXPECT_EQ(shape(expression(source)), expected);
}

TEST(Parser, ReadsNumbers) {
  EXPECT_EQ(integer_value(expression("0x7fff_ffff_ffff_ffff")), INT64_MAX);
  EXPECT_EQ(integer_value(expression("017")), 15);
  EXPECT_EQ(integer_value(expression("0o17")), 15);
  EXPECT_EQ(integer_value(expression("0B101")), 5);
  EXPECT_EQ(float_value(expression("1_0.5e-1")), 1.05);
  EXPECT_EQ(float_value(expression("010.5")), 10.5);
  EXPECT_TRUE(expression("9223372036854775808").is(Kind::Float));
  EXPECT_EQ(float_value(expression("0x8000000000000000")), 9223372036854775808.0);
}

TEST(Parser, GivesEveryNodeItsLines) {
  const Node file = parse("<?php\r\nif ($a) {\r\n  f(1,\r    2);\n} else {\n}\n");
  EXPECT_EQ(std::pair(file[0].line, file[0].end_line), std::pair(2U, 6U));
  const Node& call = file[0][1][0][0];
  EXPECT_EQ(std::pair(call.line, call.end_line), std::pair(3U, 4U));
  EXPECT_EQ(call[1][1].line, 4U);
}

TEST(Parser, TakesSettingsOnlyFromTheFirstLine) {
  EXPECT_EQ(parse("<?php // offtrace: hot_loop=2 \r\necho 1;").text, "offtrace: hot_loop=2");
  EXPECT_EQ(parse("#!/bin/php\n<?PHP //offtrace: a=1\n").text, "offtrace: a=1");
  EXPECT_EQ(parse("<?php\n// offtrace: hot_loop=2\n").text, "");
  EXPECT_EQ(print(parse("<?php // offtrace: a=1\necho 1;")), "<?php // offtrace: a=1\necho 1;\n");
}

TEST(Parser, ReadsFilesAsPeopleSaveThem) {
  const Node plain = parse("<?php echo 1;");
  for (const char* source : {"<?PHP\r\necho 1;\r\n", "#!/usr/bin/env php\n<?php echo 1;",
                             "<?php echo 1 ?>\n", "<? ECHO 1; # caf\xE9", "<?= 1 ?>"}) {
    EXPECT_EQ(parse(source), plain) << source;
  }
  EXPECT_EQ(shape(parse("\xEF\xBB\xBF<?php ;")), "File(InlineHtml\"\xEF\xBB\xBF\")");
}

TEST(Parser, ReportsDeprecatedSpellings) {
  std::vector<Diagnostic> found;
  parse("<?php (int) 1;\n(Integer) 1;", found);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].message,
            "Non-canonical cast (integer) is deprecated, use the (int) cast instead");
  EXPECT_EQ(found[0].line, 2U);
}

TEST(Parser, NamesTheCauseOfAnError) {
  const std::pair<const char*, const char*> cases[] = {
      {"echo 1\n$a;", R"(2: syntax error, unexpected variable "$a", expecting ";")"},
      {"$a = ;", R"(1: syntax error, unexpected token ";")"},
      {"1 == 2 == 3;", R"(1: syntax error, unexpected token "==")"},
      {"1 = 2;", R"(1: syntax error, unexpected token "=", expecting ";")"},
      {"[list($a) => 1];", R"(1: syntax error, unexpected token "=>", expecting "]")"},
      {"if (1) {\n\n", "3: Unclosed '{' on line 1"},
      {"/* open", "1: Unterminated comment starting line 1"},
      {"\x01", "1: syntax error, unexpected character 0x01"},
      {"089;", "1: Invalid numeric literal"},
      {R"("\u{zz}";)", "1: Invalid UTF-8 codepoint escape sequence"},
      {"<<<A\n x\n  A;",
       "2: Invalid body indentation level (expecting an indentation level of at least 2)"},
      {"class A { public public $a; }", "1: Multiple access type modifiers are not allowed"},
  };
  for (const auto& [source, expected] : cases) {
    EXPECT_EQ(error_of(std::string("<?php ") + source), expected);
  }
}

TEST(Parser, RefusesWhatWouldOverflowTheStack) {
  for (const char* opener : {"(", "[", "{", "!", "$", "f(", "$a=", "if(1)", "fn()=>", "\"{$a[",
                             "[list(", "new class{function f(){", "++$a[", "1+", "if(1);else "}) {
    EXPECT_THROW(parse("<?php " + repeated(opener, 20'000)), LimitError) << opener;
  }
  EXPECT_THROW(parse("<?php $a" + repeated("->b", 20'000)), LimitError);
  EXPECT_THROW(parse("<?php if(1);" + repeated("elseif(1);", 100'000)), LimitError);
  // Chains that are each short enough, on top of one another.
  EXPECT_THROW(parse("<?php " + repeated("(", 50) + "1" + repeated(repeated("+1", 4000) + ")", 50)),
               LimitError);
  EXPECT_THROW(parse(std::string(kMaxSourceBytes + 1, ' ')), LimitError);
}

TEST(Parser, HandlesWhatIsJustWithinTheLimits) {
  const Node deep =
      parse("<?php " + repeated("[", kMaxNesting - 5) + repeated("]", kMaxNesting - 5) + ";");
  EXPECT_EQ(parse(print(deep)), deep);
  const Node lengthy = parse("<?php 1" + repeated(" . 1", kMaxHeight - 5) + ";");
  EXPECT_EQ(parse(print(lengthy)), lengthy);
}

TEST(Lexer, CountsTokensWithoutSpaceCommentsOrOpenTags) {
  EXPECT_EQ(count_tokens("<?php /* a */ echo (int) $a, \"x $b[0]\"; // b"), 12U);
}

}  // namespace
}  // namespace offtrace::syntax
