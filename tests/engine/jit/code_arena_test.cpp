// The rights of the pages that hold generated code.
#include "engine/jit/backend/code_arena.h"

#include <gtest/gtest.h>

#include <array>
#include <fstream>
#include <sstream>

namespace offtrace::jit {
namespace {

// "rw-p" and so on, as the kernel sees the page.
std::string rights_of(const void* address) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    std::uintptr_t start = 0;
    std::uintptr_t end = 0;
    char dash = 0;
    std::string rights;
    std::istringstream(line) >> std::hex >> start >> dash >> end >> rights;
    const auto wanted = reinterpret_cast<std::uintptr_t>(address);
    if (wanted >= start && wanted < end) return rights;
  }
  return "";
}

TEST(CodeArena, IsNeverWritableAndExecutableAtOnce) {
  const std::array<std::uint8_t, 1> bytes = {0xC3};
  CodeArena arena;
  const std::uint8_t* code = arena.append(bytes);
  EXPECT_EQ(rights_of(code), "rw-p");
  arena.make_executable();
  EXPECT_EQ(rights_of(code), "r-xp");
  arena.overwrite(code, bytes);
  EXPECT_EQ(rights_of(code), "rw-p");
  arena.make_executable();
  EXPECT_EQ(rights_of(code), "r-xp");
}

}  // namespace
}  // namespace offtrace::jit
