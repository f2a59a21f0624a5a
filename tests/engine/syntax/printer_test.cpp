// The printer's style, and that what it prints means the same: to our parser, and to real PHP.
#include "engine/syntax/printer.h"

#include <gtest/gtest.h>

#include <set>
#include <string>

#include "engine/syntax/build.h"
#include "engine/syntax/lexer.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/round_trip.h"
#include "support/files.h"
#include "support/process.h"
#include "support/random.h"
#include "tests/common/real_php.h"

namespace offtrace::syntax {
namespace {

using build::nodes;

std::string every_construct() {
  return support::read_file(OFFTRACE_SOURCE_DIR "/tests/engine/syntax/every_construct.php");
}

// Random trees with every kind of operator, in every position.
class Expressions {
 public:
  explicit Expressions(std::uint64_t seed) : random_(seed) {}

  Node any(int depth) {
    if (depth == 0) return leaf();
    Node first = any(depth - 1);
    Node second = any(random_.between(0, depth - 1));
    switch (random_.below(17)) {
      case 0: return build::unary(pick(Operator::Plus, Operator::Silence), std::move(first));
      case 1: return build::unary(pick(Operator::CastInt, Operator::CastObject), std::move(first));
      case 2: return build::unary(pick(Operator::Clone, Operator::YieldFrom), std::move(first));
      case 3:
        return build::unary(pick(Operator::PreIncrement, Operator::PostDecrement),
                            place(std::move(first)));
      case 4: return build::assign(place(std::move(second)), std::move(first));
      case 5: return build::conditional(std::move(first), maybe(depth), std::move(second));
      case 6: return build::node(Kind::InstanceOf, nodes(std::move(first), std::move(second)));
      case 7: return build::node(Kind::Yield, nodes(maybe(depth), std::move(first)));
      case 8: return build::named(Kind::Include, "require", nodes(std::move(first)));
      case 9:
        return build::node(Kind::ArrowFunction,
                           nodes(build::list(), build::none(), std::move(first)));
      case 10: return build::array(nodes(build::pair(std::move(first), std::move(second))));
      case 11: return build::call(std::move(first), nodes(std::move(second)));
      case 12: return build::node(Kind::New, nodes(std::move(first), build::list()));
      case 13: return place(std::move(first));
      default:
        return build::binary(pick(Operator::Add, Operator::Pipe), std::move(first),
                             std::move(second));
    }
  }

 private:
  Operator pick(Operator first, Operator last) {
    return static_cast<Operator>(random_.between(static_cast<int>(first), static_cast<int>(last)));
  }

  Node maybe(int depth) { return random_.percent(50) ? any(depth - 1) : build::none(); }

  Node place(Node inside) {
    switch (random_.below(6)) {
      case 0: return build::index(std::move(inside), leaf());
      case 1: return build::property(std::move(inside), "p");
      case 2: return build::node(Kind::Property, nodes(leaf(), std::move(inside)));
      case 3: return build::node(Kind::StaticProperty, nodes(leaf(), std::move(inside)));
      case 4:
        return build::node(Kind::StaticProperty, nodes(std::move(inside), build::identifier("p")));
      default: return build::node(Kind::VariableVariable, nodes(std::move(inside)));
    }
  }

  Node leaf() {
    switch (random_.below(8)) {
      case 0: return build::integer(1);
      case 1: return build::constant(random_.one_of({"C", "int", "from"}));
      case 2: return build::class_constant("A", "B");
      case 3: return build::node(Kind::Yield, nodes(build::none(), build::none()));
      case 4: return bytes();
      case 5: {
        Node before = bytes();
        return build::node(Kind::Interpolation,
                           nodes(std::move(before), build::variable("a"), bytes()));
      }
      default: return build::variable("a");
    }
  }

  Node bytes() {
    constexpr std::string_view kAwkward = "\\\\$${}'\"\n\x01\xC3\xA9\xFF[->?a0";
    std::string text;
    for (int count = random_.between(1, 4); count > 0; --count) text += random_.pick(kAwkward);
    return build::string(text);
  }

  support::Random random_;
};

TEST(Printer, RandomExpressionsParseBackToThemselves) {
  for (std::uint64_t seed = 0; seed < 10'000; ++seed) {
    const Node expression = Expressions(seed).any(1 + static_cast<int>(seed % 4));
    const Node file = build::node(Kind::File, nodes(build::statement(expression)));
    const std::string source = print(file);
    ASSERT_NO_THROW(ASSERT_TRUE(parse(source) == file) << source) << source;
  }
}

// Takes a run of the sample's tokens out, or puts a comment or a line break between two.
TEST(Printer, DamagedSourceIsRefusedOrSurvivesTheRoundTrip) {
  const std::string original = every_construct();
  const std::vector<Token> tokens = lex(original).tokens;
  support::Random random(1);
  for (int round = 0; round < 400; ++round) {
    const std::size_t first = random.below(tokens.size() - 3);
    const char* start = tokens[first].text.data();
    const char* end = tokens[first + (round % 2 == 0 ? 0 : random.below(3))].text.data();
    std::string source = original;
    source.replace(start - original.data(), end - start,
                   random.one_of({" ", "\n\n", "/* c */", "// c\n", "\n/**\n * c\n */\n"}));
    ASSERT_EQ(check_round_trip(source), "") << "round " << round;
  }
}

TEST(Printer, TheSampleHasEveryKindOfNode) {
  std::set<Kind> seen;
  const auto visit = [&](const auto& self, const Node& node) -> void {
    seen.insert(node.kind);
    EXPECT_TRUE(node.line > 0 && node.end_line >= node.line) << name_of(node.kind);
    for (const Node& child : node.children) self(self, child);
  };
  visit(visit, parse(every_construct()));
  // PHP 8.5, which other tests give the sample to, has no partial application.
  const std::string partial = "<?php\nf(?, 1, name: ?, ...);\n";
  visit(visit, parse(partial));
  EXPECT_EQ(print(parse(partial)), partial);
  visit(visit, parse_with_layout("#!php\n" + every_construct()));
  for (auto kind = Kind::None; kind <= Kind::TraitUse;
       kind = static_cast<Kind>(static_cast<int>(kind) + 1)) {
    EXPECT_TRUE(seen.contains(kind)) << name_of(kind);
  }
  EXPECT_EQ(check_round_trip(every_construct()), "");
}

TEST(Printer, WritesConventionalStyle) {
  EXPECT_EQ(print(parse(R"(<?php function f(int$a=1):int{if($a&1)return($a+1)*2;else if($a)$a--;
                           switch($a){case 1:break;default:echo"$a\n";}}f(array(1,2));)")),
            R"(<?php
function f(int $a = 1): int {
    if ($a & 1) {
        return ($a + 1) * 2;
    } elseif ($a) {
        $a--;
    }
    switch ($a) {
        case 1:
            break;
        default:
            echo "$a\n";
    }
}

f([1, 2]);
)");
}

TEST(Printer, FallsBackToConcatenationForWhatCannotBeInterpolated) {
  EXPECT_EQ(print(build::node(Kind::Interpolation, nodes(build::string("a"), build::call("f")))),
            "('a' . f())");
}

TEST(Formatter, KeepsCommentsBlankLinesAndLineBreaks) {
  const std::string source = R"(#!/usr/bin/env php
<?php

/**
 * Doc.
 */
function f(/* first */ $a) { // why
    $list = [
        1, // one
        // two
        "two",
    ];

    $a = open() or fail(($a + 1) + 2);
    return $a // left
        && $a->b()
        // then
        ->c();
    # last
}
)";
  EXPECT_EQ(format(source), source);
}

TEST(Formatter, MovesACommentThatHasNoPlace) {
  EXPECT_EQ(format("<?php if ($a) f(); /* no */ else g();"),
            "<?php\nif ($a) {\n    f();\n} else { /* no */\n    g();\n}\n");
}

std::string run_php(const support::ScratchFolder& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {tests::php_85(), "-n"});
  const support::ProcessResult result =
      support::run_process({.arguments = arguments, .folder = folder.path()});
  EXPECT_TRUE(result.succeeded()) << result.output;
  return result.output + result.errors;
}

TEST(RealPhp, CompilesThePrintedSampleToTheSameOpcodes) {
  REQUIRE_INSTALLED(tests::php_85());
  const support::ScratchFolder folder;
  const auto opcodes = [&](const std::string& source) {
    folder.put("a.php", source);
    const std::string dump =
        run_php(folder, {"-derror_reporting=1", "-dopcache.enable_cli=1",
                         "-dopcache.file_update_protection=0", "-dopcache.opt_debug_level=0x10000",
                         "-r", "opcache_compile_file('a.php');"});
    std::string without_lines;
    for (std::size_t start = 0, end = 0; start < dump.size(); start = end + 1) {
      end = std::min(dump.find('\n', start), dump.size());
      const std::string line = dump.substr(start, end - start);
      if (line.find("a.php:") == std::string::npos && line.find("{closure:") == std::string::npos)
        without_lines += line + '\n';
    }
    return without_lines;
  };
  const std::string expected = opcodes(every_construct());
  ASSERT_NE(expected.find("YIELD_FROM"), std::string::npos);
  EXPECT_EQ(opcodes(print(parse(every_construct()))), expected);
  EXPECT_EQ(opcodes(format(every_construct())), expected);
}

TEST(RealPhp, CountsTheSameTokens) {
  REQUIRE_INSTALLED(tests::php_85());
  const support::ScratchFolder folder;
  folder.put("a.php", every_construct());
  EXPECT_EQ(
      run_php(folder, {"-r",
                       "echo count(array_filter(PhpToken::tokenize(file_get_contents('a.php')), "
                       "fn($token) => !$token->isIgnorable()));"}),
      std::to_string(count_tokens(every_construct())));
}

}  // namespace
}  // namespace offtrace::syntax
