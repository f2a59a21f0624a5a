// Numbers to and from text, overflow, and the names of types.
#include "engine/runtime/numbers.h"

#include <gtest/gtest.h>

#include <cmath>

#include "engine/runtime/comparison.h"
#include "engine/runtime/operators.h"
#include "support/random.h"

namespace offtrace::runtime {
namespace {

TEST(NumericText, AllowsWhiteSpaceAroundTheNumberAndNothingElse) {
  EXPECT_EQ(parse_numeric(" 12\n").as_int(), 12);
  EXPECT_EQ(parse_numeric("-.5e1").as_float(), -5.0);
  for (const char* text : {"", " ", ".", "-", "1e", "0x1A", "1 2", "1_000", "e5", "INF"}) {
    EXPECT_FALSE(parse_numeric(text).is_defined()) << text;
  }
  EXPECT_EQ(parse_numeric_prefix("12 apples").number.as_int(), 12);
}

TEST(NumericText, BecomesAFloatPastTheGreatestInt) {
  EXPECT_TRUE(parse_numeric("9223372036854775807").is(Type::Int));
  EXPECT_TRUE(parse_numeric("9223372036854775808").is(Type::Float));
}

TEST(NumericText, ComparesAsNumbersUnlessAFloatLosesTheDifference) {
  EXPECT_EQ(compare_strings("1e1", "10"), 0);
  EXPECT_EQ(compare_strings("9", "10"), -1);
  EXPECT_EQ(compare_strings("9a", "10"), 1);
  EXPECT_EQ(compare_strings("9223372036854775808", "9223372036854775809"), -1);
}

TEST(Floats, PrintAsInPhp) {
  EXPECT_EQ(format_float(0.1 + 0.2), "0.30000000000000004");
  EXPECT_EQ(format_float(0.1 + 0.2, kEchoPrecision), "0.3");
  EXPECT_EQ(format_float(-0.0), "-0");
  EXPECT_EQ(format_float(1e25), "1.0E+25");
  EXPECT_EQ(format_float(0.0001), "0.0001");
  EXPECT_EQ(format_float(0.00001), "1.0E-5");
}

TEST(Floats, ReadBackFromTheirShortestText) {
  support::Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const double value =
        std::ldexp(random.between(-1'000'000, 1'000'000) / 7.0, random.between(-900, 900));
    EXPECT_EQ(parse_numeric(format_float(value)).as_double(), value);
  }
}

TEST(Floats, WrapOrClampToInts) {
  EXPECT_EQ(wrap_to_int(-2.9), -2);
  EXPECT_EQ(wrap_to_int(0x1p63), INT64_MIN);
  EXPECT_EQ(wrap_to_int(0x1p64 + 4096), 4096);
  EXPECT_EQ(wrap_to_int(NAN), 0);
  EXPECT_EQ(clamp_to_int(1e30), INT64_MAX);
}

TEST(Ints, OverflowIntoFloats) {
  EXPECT_EQ(operate_on_ints(Operation::Add, INT64_MAX, 1).as_float(), 0x1p63);
  EXPECT_EQ(operate_on_ints(Operation::Multiply, INT64_MIN, -1).as_float(), 0x1p63);
  EXPECT_EQ(operate_on_ints(Operation::Divide, INT64_MIN, -1).as_float(), 0x1p63);
  EXPECT_EQ(operate_on_ints(Operation::Modulo, INT64_MIN, -1).as_int(), 0);
  EXPECT_EQ(operate_on_ints(Operation::ShiftRight, -8, 64).as_int(), -1);
  EXPECT_FALSE(operate_on_ints(Operation::Modulo, 1, 0).is_defined());
}

TEST(TypeHints, AdmitWhatTheyNameAndPrintInPhpsOrder) {
  TypeHint hint;
  EXPECT_TRUE(hint.admits(Type::Float));
  for (const char* name : {"null", "FALSE", "iterable", "int", "Shape"}) hint.add(name);
  EXPECT_EQ(hint.to_string(), "Traversable|Shape|array|int|false|null");
  EXPECT_TRUE(hint.admits(Type::Array));
  for (const Type type :
       {Type::Undefined, Type::Bool, Type::Float, Type::Object, Type::Reference}) {
    EXPECT_FALSE(hint.admits(type));
  }
}

}  // namespace
}  // namespace offtrace::runtime
