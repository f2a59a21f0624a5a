// Prints a hash of each of a fixed set of generated programs and mutants, for ci/compare-compilers.
#include <fmt/core.h>

#include "engine/syntax/printer.h"
#include "fuzz/generator/generator.h"
#include "fuzz/generator/sweep.h"
#include "fuzz/mutators/next_input.h"
#include "fuzz/mutators/scatter.h"
#include "support/hash.h"

int main() {
  using namespace offtrace;
  using fuzz::Profile;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const auto show = [&](std::string_view what, std::string_view source) {
      fmt::print("seed {}, {}: {:016x}\n", seed, what, support::stable_hash(source));
    };
    const std::string source = syntax::print(fuzz::generate(seed, Profile::for_engine()).tree);
    show("for the engine", source);
    show("mutated", fuzz::next_input(source, "", seed, 8192, Profile::for_engine()));
    const Profile php = Profile::for_php(806);
    const syntax::Node tree = fuzz::generate(seed, php).tree;
    show("for PHP", syntax::print(tree));
    show("mutated for PHP", fuzz::next_input(source, "", seed, 8192, php));
    show("swept", fuzz::swept_function(2 + static_cast<int>(seed % 2), seed, seed));
    support::Random random(seed);
    show("scattered", std::to_string(fuzz::scatter(tree, php, random).hash()));
  }
}
