// The IR's optimizations one by one, and its verifier.
#include <gmock/gmock.h>

#include "engine/jit/ir/builder.h"
#include "engine/jit/ir/dead_code.h"
#include "engine/jit/ir/verifier.h"
#include "engine/runtime/stop.h"

namespace offtrace::jit {
namespace {

using testing::HasSubstr;

class Building : public testing::Test {
 protected:
  Ref slot(int index, Type type = Type::Int) { return ir.load(Cell::of_slot(index), type); }
  Ref ints(Op op, Ref left, Ref right) { return ir.emit(op, Type::Int, left, right); }
  static Cell property(Ref object, int index) {
    return {object, 16 * std::int64_t{index}, kProperties};
  }

  int count(Op op) const {
    int found = 0;
    ir.trace.for_each([&](Ref, const Ir& instruction) { found += instruction.op == op ? 1 : 0; });
    return found;
  }
  std::string complaint() const {
    try {
      verify(ir.trace, "the test");
    } catch (const runtime::Stop& stop) {
      return stop.message;
    }
    return "";
  }

  Compilation compilation;
  Builder ir{compilation, [this] {
               ir.trace.snapshots.push_back({.frames = {InlinedFrame()}});
               return static_cast<std::uint32_t>(ir.trace.snapshots.size() - 1);
             }};
};

TEST_F(Building, FoldsConstantsUnlessTheyOverflow) {
  EXPECT_EQ(ir[ints(Op::MultiplyChecked, ir.integer(6), ir.integer(7))].immediate, 42);
  EXPECT_EQ(ir[ints(Op::AddChecked, ir.integer(INT64_MAX), ir.integer(1))].op, Op::AddChecked);
}

TEST_F(Building, KeepsFloatOperationsThatChangeAZerosSign) {
  const Ref x = slot(0, Type::Float);
  EXPECT_EQ(ir.emit(Op::FloatSubtract, Type::Float, x, ir.number(0)), x);
  EXPECT_NE(ir.emit(Op::FloatAdd, Type::Float, x, ir.number(0)), x);
  EXPECT_NE(ir.number(0.0), ir.number(-0.0));
}

TEST_F(Building, SharesOperationsThatCommute) {
  const Ref x = slot(0);
  const Ref y = slot(1);
  EXPECT_EQ(ints(Op::Xor, x, y), ints(Op::Xor, y, x));
  EXPECT_NE(ints(Op::SubtractChecked, x, y), ints(Op::SubtractChecked, y, x));
}

TEST_F(Building, RangesRemoveOverflowAndBoundsChecks) {
  const Ref masked = ints(Op::And, slot(0), ir.integer(7));
  EXPECT_EQ(ir[ints(Op::AddChecked, masked, ir.integer(1))].op, Op::Add);
  ir.guard(Condition::Below, masked, ir.integer(8));
  EXPECT_EQ(count(Op::Guard), 0);
  ir.guard(Condition::Below, masked, ir.integer(7));
  EXPECT_EQ(count(Op::Guard), 1);
}

TEST_F(Building, ForwardsAStoreUntilAnotherMayOverwriteIt) {
  const Ref first = slot(0, Type::Object);
  const Ref second = slot(1, Type::Object);
  const Ref stored = slot(2);
  ir.store(property(first, 0), stored);
  ir.store(property(second, 1), ir.integer(1));
  EXPECT_EQ(ir.load(property(first, 0), Type::Int), stored);
  ir.store(property(second, 0), ir.integer(2));
  EXPECT_NE(ir.load(property(first, 0), Type::Int), stored);
}

TEST_F(Building, ANewNumberCannotReplaceAnArrayUnlessTheTypeChangesToo) {
  const Cell row = {slot(0, Type::Address), 0, kElements};
  const Cell number = {slot(1, Type::Address), 0, kElements};
  const Ref array = ir.load(row, Type::Array);
  ir.store(number, ir.integer(1), /*same_type=*/true);
  EXPECT_EQ(ir.load(row, Type::Array), array);
  ir.store(number, ir.integer(2));
  EXPECT_NE(ir.load(row, Type::Array), array);
}

TEST_F(Building, RemovesOnlyStoresThatNothingCanSee) {
  const Ref object = slot(0, Type::Object);
  const Ref x = slot(1);
  ir.store(property(object, 0), ir.integer(1));
  ir.store(property(object, 0), ir.integer(2));
  ir.guard(Condition::Less, x, ir.integer(5));
  ir.store(property(object, 0), ir.integer(3));
  remove_dead_code(compilation, ir.trace);
  EXPECT_EQ(count(Op::Store), 2);
}

TEST_F(Building, KeepsTheOverflowCheckOfAnUnusedResult) {
  ints(Op::MultiplyChecked, ints(Op::AddChecked, slot(0), ir.integer(1)), ir.integer(0));
  remove_dead_code(compilation, ir.trace);
  EXPECT_EQ(count(Op::AddChecked), 1);
}

TEST_F(Building, FuelStopsAfterTheNthRewrite) {
  compilation.settings.fuel = 1;
  const Ref x = slot(0);
  EXPECT_EQ(ints(Op::Or, x, ir.integer(0)), x);
  EXPECT_NE(ints(Op::Xor, x, ir.integer(0)), x);
  EXPECT_EQ(compilation.last_rewrite(), "fold Or (neutral)");
}

TEST_F(Building, TheVerifierFires) {
  const Ref real = slot(1, Type::Float);
  const Ref sum = ints(Op::AddChecked, slot(0), ir.integer(1));
  EXPECT_THAT(complaint(), HasSubstr("one end"));
  const Ref end = ir.emit({.op = Op::Exit});
  EXPECT_EQ(complaint(), "");

  ir.trace.snapshots[ir[sum].snapshot].entries = {{0, sum}};
  EXPECT_THAT(complaint(), HasSubstr("before its definition"));
  ir.trace.snapshots[ir[sum].snapshot].entries = {};
  ir.trace.snapshots[ir[end].snapshot].entries = {{0, sum}, {0, real}};
  EXPECT_THAT(complaint(), HasSubstr("a slot twice"));
  ir.trace[sum].b = real;
  EXPECT_THAT(complaint(), HasSubstr("wrong types"));
}

}  // namespace
}  // namespace offtrace::jit
