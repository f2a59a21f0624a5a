// The libFuzzer target for the register allocator and the back end, which get random IR.
#include <cstdio>
#include <cstdlib>

#include "fuzz/libfuzzer/bucket.h"
#include "fuzz/libfuzzer/in_process.h"
#include "fuzz/random_ir/check.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace offtrace;
  static const runtime::FaultSet faults = fuzz::faults_from_environment();
  const auto report = fuzz::check_random_ir({data, size}, faults);
  if (!report) return 0;
  const std::string cause = report->substr(0, report->find(':'));
  std::fputs((fuzz::bucket_line("backend", cause) + *report).c_str(), stderr);
  std::abort();
}
