// The shape of compiled code, which the interpreter and the JIT rely on.
#include "engine/bytecode/compiler.h"

#include <gmock/gmock.h>

#include "engine/bytecode/verifier.h"
#include "engine/runtime/heap.h"
#include "engine/syntax/parser.h"

namespace offtrace::bytecode {
namespace {

using testing::ElementsAre;

class Compiler : public testing::Test {
 protected:
  // Gives the last function of the program.
  const Function& compile_code(const std::string& code) {
    compile(syntax::parse("<?php " + code), program_);
    for (const Function& function : program_.functions) verify(program_, function, "compilation");
    return program_.functions.back();
  }

  static std::string opcodes_of(const Function& function) {
    std::string text;
    for (const Instruction& instruction : function.code) {
      text.append(text.empty() ? "" : " ").append(info_of(instruction.opcode).name);
    }
    return text;
  }

  runtime::Heap heap_{1U << 20};
  Program program_;
};

TEST_F(Compiler, PutsParametersFirstThenCapturesThenLocals) {
  const Function& closure = compile_code("function ($p, $q) use ($c) { $local = $c + $q; };");
  EXPECT_THAT(closure.variables, ElementsAre("p", "q", "c", "local"));
  EXPECT_EQ(closure.required, 2U);
}

TEST_F(Compiler, UsesVariablesAndConstantsInPlace) {
  const Function& function = compile_code("function f($a) { $b = $a + 1; }");
  EXPECT_EQ(opcodes_of(function), "Enter Add Assign Return");
  EXPECT_TRUE(function.code[1].a.is(Operand::Kind::Variable));
  EXPECT_TRUE(function.code[1].b.is(Operand::Kind::Constant));
  EXPECT_FALSE(function.code[2].result.present());
}

TEST_F(Compiler, ReusesTemporaries) {
  const Function& function = compile_code("function f($a) { echo $a + 1 + 2 + 3; echo -$a * 4; }");
  EXPECT_EQ(function.slot_count, function.variables_end() + 1);
}

TEST_F(Compiler, StartsALoopWithAHeaderThatKnowsItsEnd) {
  const Function& function = compile_code("function f($n) { while ($n > 0) $n--; }");
  EXPECT_EQ(opcodes_of(function), "Enter LoopHeader Less JumpIfFalse Update Jump Return");
  EXPECT_EQ(function.code[1].target(), &function.code.back());
  EXPECT_EQ(function.code[5].target(), &function.code[1]);
}

TEST_F(Compiler, EvaluatesTheRightSideBeforeItWalksToThePlace) {
  EXPECT_EQ(opcodes_of(compile_code("function f($a) { $a[1][2] = -$a; }")),
            "Enter Multiply ElementPlace AssignElement Return");
}

TEST_F(Compiler, AsksHowToPassAnArgumentOnlyIfTheCalleeIsUnknown) {
  EXPECT_EQ(opcodes_of(compile_code("function f($a) { sort($a); abs($a); $a($a); }")),
            "Enter PrepareFunction Reference Call PrepareFunction Copy Call "
            "PrepareCallable SendVariable Call Return");
}

TEST_F(Compiler, ListsInnerRegionsFirst) {
  const Function& function = compile_code("try { try { f(); } catch (E) {} } finally {}");
  ASSERT_EQ(function.regions.size(), 2U);
  EXPECT_TRUE(function.regions[0].has_catch());
  EXPECT_TRUE(function.regions[1].has_finally());
  EXPECT_TRUE(function.regions[1].contains(function.regions[0].catches));
}

TEST_F(Compiler, MakesOneConstantOfALiteralArray) {
  const Function& script = compile_code("$a = [1, 'k' => [-2.5, PHP_INT_SIZE]];");
  EXPECT_EQ(opcodes_of(script), "Enter Assign Return");
  EXPECT_EQ(program_.constant(script.code[1].b).as_array()->size(), 2U);
}

TEST_F(Compiler, WritesNamesInFull) {
  const Function& function = compile_code(
      R"(namespace A; use B\C as D; class E extends D\F {} function g(D $d) { h(); })");
  EXPECT_EQ(program_.classes[0].name, R"(A\E)");
  EXPECT_EQ(program_.classes[0].parent, R"(B\C\F)");
  EXPECT_EQ(function.parameters[0].type.to_string(), R"(B\C)");
  const Instruction& prepare = function.code[2];
  EXPECT_EQ(program_.constant(prepare.a).text(), R"(A\h)");
  EXPECT_EQ(prepare.extra, 1U) << "it may mean the global function";
}

TEST_F(Compiler, KeepsWarningsInTheOrderOfTheSource) {
  compile_code("class A { final private function f() {} }\nfunction g(int $a = null) {}");
  ASSERT_EQ(program_.diagnostics.size(), 2U);
  EXPECT_EQ(program_.diagnostics[0].line, 1U);
  EXPECT_EQ(program_.diagnostics[1].line, 2U);
}

}  // namespace
}  // namespace offtrace::bytecode
