// Usage: measure_random_ir COUNT
//
// Checks the back end on that many chains of random traces, and prints how many were wrong.
#include <fmt/core.h>

#include <cstdlib>

#include "fuzz/random_ir/check.h"

int main(int argc, char** argv) {
  using namespace offtrace::fuzz;
  const std::uint64_t count = argc == 2 ? std::strtoull(argv[1], nullptr, 10) : 0;
  std::uint64_t wrong = 0;
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    const auto report = check_random_ir(random_choices(~seed), {});
    if (report && wrong++ == 0) fmt::print(stderr, "{}", *report);
  }
  fmt::print("{}\n", wrong);
  return count == 0 ? 2 : 0;
}
