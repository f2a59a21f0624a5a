// The libFuzzer target that compares the interpreter and the JITs of the real PHP in OFFTRACE_PHP.
// OFFTRACE_KNOWN lists, between colons, what `triage --known` takes.
#include <array>
#include <cstdio>
#include <cstdlib>

#include "fuzz/libfuzzer/input_judge.h"
#include "fuzz/libfuzzer/standalone/libfuzzer_hooks.h"
#include "fuzz/target_programs.h"
#include "harness/php/php_target.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

// libFuzzer counts these as coverage, and clears them before each input.
alignas(8) __attribute__((
    section("__libfuzzer_extra_counters"))) std::array<std::uint8_t, 1 << 17> php_blocks;

std::unique_ptr<harness::Target> php;
std::optional<InputJudge> judge;

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Neither abort() nor _Exit() would end the children, or remove their folders.
void close_php() {
  judge.reset();
  php.reset();
}

}  // namespace

Profile hooks_profile() {
  return profile_for(php->info());
}

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) try {
  add_default_flags(argc, argv);
  if (variable("OFFTRACE_PHP").empty()) throw support::Error("OFFTRACE_PHP has to name a php");
  php = harness::php::open({.path = std::string(variable("OFFTRACE_PHP"))});
  std::vector<std::filesystem::path> known;
  for (const std::string_view path : support::split(variable("OFFTRACE_KNOWN"), ':')) {
    if (!path.empty()) known.emplace_back(path);
  }
  judge.emplace(*php, std::move(known));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fuzz_php: %s\n", error.what());
  close_php();
  std::_Exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto report = judge->find_mismatch(text_of(data, size), php_blocks);
  if (!report) return 0;
  std::fputs(report->c_str(), stderr);
  close_php();
  std::abort();
}

}  // namespace offtrace::fuzz
