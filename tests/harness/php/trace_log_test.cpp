// What is read out of the JIT's log.
#include <gmock/gmock.h>

#include "harness/php/feedback.h"
#include "harness/php/launch/messages.h"

namespace offtrace::harness::php {
namespace {

TEST(TraceLog, CountsOnlyTracesThatWereCompiled) {
  const std::string log =
      "---- TRACE 1 start (loop) f() a.php:5\n---- TRACE 1 compiled\n\nmine\n"
      "---- TRACE 2 start (enter) f() a.php:2\n"
      "---- TRACE 2 start (side trace 1/2) f() a.php:6\n---- TRACE 2 compiled\n\n";
  EXPECT_EQ(read_trace_log(log).root_traces, 1);
  EXPECT_EQ(read_trace_log(log).side_traces, 1);
  EXPECT_EQ(without_trace_log(log), "mine\n");
  EXPECT_FALSE(read_trace_log("---- TRACE 1 start (loop) f() a.php:5\n").ran);
}

std::set<std::uint32_t> features_in(const std::string& body, const std::string& end = "compiled") {
  const std::string log = "---- TRACE 1 start (loop) f() a.php:2\n" + body +
                          "\n---- TRACE 1 stop (loop)\n---- TRACE 1 " + end + "\n";
  Observed observed;
  observe_trace_log(log, observed);
  return {observed.features.begin(), observed.features.end()};
}

TEST(TraceLog, TellsApartTypesButNotNamesOrValues) {
  const auto ints = features_in("0034 T11 = ADD CV10($a) int(1) ; op1(int)");
  EXPECT_EQ(ints, features_in("0002  T3 = ADD CV0($b) int(77) ; op1(int)"));
  EXPECT_NE(ints, features_in("0034 T11 = ADD CV10($a) int(1) ; op1(float)"));
  EXPECT_NE(ints, features_in("0034 T11 = SUB CV10($a) int(1) ; op1(int)"));
  EXPECT_EQ(features_in("0001 V1 = CLONE CV0($o) ; op1(object of class A)"),
            features_in("0001 V1 = CLONE CV0($o) ; op1(object of class Other)"));
}

TEST(TraceLog, CountsOnlyCompiledTraces) {
  EXPECT_THAT(features_in("0001 ECHO int(1)", "abort (too long)"), testing::IsEmpty());
  Observed observed;
  observe_trace_log(
      "---- TRACE 2 start (side trace 1/3) f() a.php:2\n0043 T1 = IS_SMALLER CV8($i) int(5)\n"
      "0044 ;JMPNZ T1 0012\n     >enter f\n---- TRACE 2 stop (link to 1)\n---- TRACE 2 compiled\n",
      observed);
  EXPECT_THAT(observed.opcodes, testing::ElementsAre("IS_SMALLER", "JMPNZ"));
}

}  // namespace
}  // namespace offtrace::harness::php
