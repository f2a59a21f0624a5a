#include "fuzz/libfuzzer/standalone/libfuzzer_hooks.h"

#include <algorithm>
#include <vector>

#include "fuzz/mutators/next_input.h"
#include "support/random.h"

// Weak, since other fuzzers do not have it.
extern "C" __attribute__((weak)) std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size,
                                                              std::size_t most);

namespace offtrace::fuzz {
namespace {

// libFuzzer's own mutations seldom leave a valid program, but only they use the dictionary.
constexpr int kBytewisePercent = 4;

std::size_t write_next(std::string_view source, std::string_view donor, unsigned seed,
                       std::uint8_t* out, std::size_t most) {
  const std::string next =
      next_input(source, donor, seed, std::min(most, kLargestInput), hooks_profile());
  return next.copy(reinterpret_cast<char*>(out), next.size());
}

}  // namespace

// With as many rare features as programs have, the entropic schedule takes most of the time.
// Counting how often each edge ran doubles the corpus, and reaches no more edges. Naming each new
// function takes a symbolizer. Another engine's driver would take these flags for files.
void add_default_flags([[maybe_unused]] int* argc, [[maybe_unused]] char*** argv) {
#ifdef OFFTRACE_LINKS_LIBFUZZER
  static char flags[][16] = {"-entropic=0", "-use_counters=0", "-print_funcs=0"};
  static std::vector<char*> arguments(*argv, *argv + *argc + 1);
  arguments.insert(arguments.begin() + 1, std::begin(flags), std::end(flags));
  *argc += std::size(flags);
  *argv = arguments.data();
#endif
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  most = std::min(most, kLargestInput);
  size = std::min(size, most);
  const bool has_bytewise = LLVMFuzzerMutate != nullptr;
  if (has_bytewise && support::Random(seed).percent(kBytewisePercent))
    return LLVMFuzzerMutate(data, size, most);
  const std::size_t written = write_next(text_of(data, size), {}, seed, data, most);
  return written == 0 && has_bytewise ? LLVMFuzzerMutate(data, size, most) : written;
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* donor, std::size_t donor_size,
                                                 std::uint8_t* out, std::size_t most,
                                                 unsigned seed) {
  return write_next(text_of(data, size), text_of(donor, donor_size), seed, out, most);
}

}  // namespace offtrace::fuzz
