// Usage: write_seeds tracing|optimizer|php|backend FOLDER
//
// Run by the build, to make the seed corpus of a libFuzzer target or of the mutator library.

#include <exception>
#include <filesystem>

#include "fuzz/libfuzzer/in_process.h"
#include "fuzz/mutators/next_input.h"
#include "fuzz/random_ir/check.h"
#include "support/files.h"

namespace {

constexpr int kOldestPhp = 800;
constexpr std::uint64_t kSeeds = 200;
constexpr std::size_t kLargestSeed = 4096;  // libFuzzer's default for -max_len

}  // namespace

int main(int argc, char** argv) try {
  using namespace offtrace;
  if (argc != 3) return 2;
  const std::optional<harness::Mode> mode = harness::find_mode(argv[1]);
  const fuzz::Profile profile =
      mode ? fuzz::profile_for(*mode) : fuzz::Profile::for_embedded_php(kOldestPhp);
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    const std::filesystem::path file = std::filesystem::path(argv[2]) / std::to_string(seed);
    if (std::string_view(argv[1]) == "backend") {
      const std::vector<std::uint8_t> choices = fuzz::random_choices(seed);
      support::write_file(file, std::string(choices.begin(), choices.end()));
    } else {
      support::write_file(file.string() + ".php",
                          fuzz::next_input("", "", seed, kLargestSeed, profile));
    }
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "write_seeds: %s\n", error.what());
  return 1;
}
