#include "fuzz/mutators/mutator.h"

#include <array>

namespace offtrace::fuzz {
namespace {

#define ROW(mutator, weight) mutator,
constexpr std::array kMutators = {OFFTRACE_MUTATORS(ROW)};
#undef ROW

#define ROW(mutator, weight) weight,
constexpr std::array kWeights = {OFFTRACE_MUTATORS(ROW)};
#undef ROW

constexpr int kAttempts = 16;

}  // namespace

void mutate(syntax::Node& program, const syntax::Node& donor, const Profile& profile,
            std::uint64_t seed) {
  support::Random random(support::scramble(seed));
  int left = random.one_of({1, 2, 3, 4, 6});
  for (int attempt = 0; attempt < kAttempts && left > 0; ++attempt) {
    if (kMutators[random.weighted(kWeights)]({program, donor, random, profile})) --left;
  }
}

}  // namespace offtrace::fuzz
