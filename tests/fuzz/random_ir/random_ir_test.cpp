// The allocator and the back end against the IR evaluator.
#include <gmock/gmock.h>

#include "fuzz/libfuzzer/in_process.h"
#include "fuzz/random_ir/check.h"

namespace offtrace::fuzz {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr std::uint64_t kSeeds = 1000;

std::string first_report(std::string_view faults, bool checkers) {
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    if (const auto report = check_random_ir(random_choices(seed), parse_faults(faults), checkers)) {
      return *report;
    }
  }
  return "";
}

TEST(RandomIr, MachineCodeAgreesWithTheEvaluator) {
  EXPECT_EQ(first_report("", true), "");
}

TEST(RandomIr, TakesAnyInput) {
  const std::vector<std::uint8_t> bytes = random_choices(1);
  for (std::size_t size = 0; size < 300; size += 7) {
    EXPECT_EQ(check_random_ir(std::span(bytes).first(size), {}), std::nullopt) << size;
  }
}

TEST(RandomIr, TheEvaluatorSeesWrongCode) {
  for (const char* fault : {"result-over-operand", "swap-through-scratch", "spill-slot-reuse",
                            "wide-constant", "overflow-in-place"}) {
    EXPECT_THAT(first_report(fault, false), StartsWith("wrong ")) << fault;
  }
}

TEST(RandomIr, TheAllocationCheckerSeesWrongAllocations) {
  for (const char* fault : {"evicted-invariant", "snapshot-only-invariant", "spill-slot-reuse"}) {
    EXPECT_THAT(first_report(fault, true), HasSubstr("allocation checker: ")) << fault;
  }
}

}  // namespace
}  // namespace offtrace::fuzz
