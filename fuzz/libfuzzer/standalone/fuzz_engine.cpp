// fuzz_tracing and fuzz_optimizer: the libFuzzer targets that compare OFFTRACE_MODE with the
// interpreter. The variable OFFTRACE_FAULT names faults to switch on.
#include <array>
#include <cstdio>
#include <cstdlib>

#include "fuzz/libfuzzer/in_process.h"
#include "fuzz/libfuzzer/standalone/libfuzzer_hooks.h"

namespace offtrace::fuzz {
namespace {

constexpr harness::Mode kMode = harness::Mode::OFFTRACE_MODE;

// libFuzzer counts these as coverage, and clears them before each input.
alignas(8) __attribute__((
    section("__libfuzzer_extra_counters"))) std::array<std::uint8_t, 1 << 15> jit_features;

}  // namespace

Profile hooks_profile() {
  return profile_for(kMode);
}

// An input frees all that it allocates, so a longer quarantine only costs page faults. To see where
// a block came from, run the input again with ASAN_OPTIONS=malloc_context_size=30.
extern "C" const char*
__asan_default_options() {  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)
  return "quarantine_size_mb=16:malloc_context_size=0";
}

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  add_default_flags(argc, argv);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const runtime::FaultSet faults = faults_from_environment();
  const auto report = find_mismatch(text_of(data, size), kMode, faults, jit_features);
  if (!report) return 0;
  std::fputs(report->c_str(), stderr);
  std::abort();
}

}  // namespace offtrace::fuzz
