// What the AArch64 back end does where its instructions do not reach. None of this runs any code.
#include <gmock/gmock.h>

#include <bit>
#include <cstring>

#include "engine/jit/backend/processor.h"

namespace offtrace::jit {
namespace {

constexpr std::uint32_t kBranchIfNotEqual = 0x54000041;  // b.ne .+8
constexpr std::uint32_t kBranchIfZero = 0xB4000053;      // cbz x19, .+8
constexpr std::uint32_t kStartOfStub = 0x528000E0;       // movz w0, 7

// What the instruction becomes for a side trace that lies so many bytes on.
std::uint32_t redirected(std::uint32_t word, std::size_t distance) {
  CodeArena arena;
  const std::uint8_t* jump = arena.append(std::bit_cast<std::array<std::uint8_t, 4>>(word));
  arm64::processor().redirect(arena, jump + sizeof word, jump + distance);
  std::memcpy(&word, jump, sizeof word);
  return word;
}

// The expected words are those of GNU as.
TEST(Arm64Exits, GoStraightToASideTraceThatIsInReach) {
  EXPECT_EQ(redirected(kBranchIfNotEqual, 0x40), 0x54000201U);
  EXPECT_EQ(redirected(kBranchIfNotEqual, 0xFFFFC), 0x547FFFE1U);
  EXPECT_EQ(redirected(kBranchIfZero, 0xFFFFC), 0xB47FFFF3U);
}

TEST(Arm64Exits, GoByTheirStubToOneThatIsNot) {
  EXPECT_EQ(redirected(kBranchIfNotEqual, 0x100000), kBranchIfNotEqual);
  EXPECT_EQ(redirected(kBranchIfZero, 0x100000), kBranchIfZero);
  EXPECT_EQ(redirected(kStartOfStub, 0xF00000), 0x143C0000U);
}

}  // namespace
}  // namespace offtrace::jit
