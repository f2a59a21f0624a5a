// Usage: measure_random_ir FIRST_SEED COUNT
//
// Checks the back end on that many chains of random traces, and prints how many were wrong.
#include <fmt/core.h>

#include <cstdlib>

#include "fuzz/random_ir/check.h"

int main(int argc, char** argv) {
  using namespace offtrace::fuzz;
  if (argc != 3) return 2;
  const std::uint64_t first = std::strtoull(argv[1], nullptr, 10);
  const std::uint64_t count = std::strtoull(argv[2], nullptr, 10);
  std::uint64_t wrong = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const auto report = check_random_ir(random_choices(~seed), {});
    if (report && wrong++ == 0) fmt::print(stderr, "{}", *report);
  }
  fmt::print("{}\n", wrong);
}
