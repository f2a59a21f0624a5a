// The libFuzzer target for the lexer, parser and printer: any bytes are refused or survive
// printing.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "engine/syntax/round_trip.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string source(reinterpret_cast<const char*>(data), size);
  // Without an open tag all of it would be inline HTML, and a run from nothing would stay there.
  if (source.find("<?") == std::string::npos) source.insert(0, "<?php ");
  const std::string failure = offtrace::syntax::check_round_trip(source);
  if (failure.empty()) return 0;
  std::fprintf(stderr, "%s\n", failure.c_str());
  std::abort();
}
