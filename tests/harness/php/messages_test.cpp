#include "harness/php/launch/messages.h"

#include <gmock/gmock.h>

namespace offtrace::harness::php {
namespace {

// A debug build names the place in its own source, which is another in each mode.
TEST(LastWords, AtTheHardMemoryLimitAreALimitAndNoResult) {
  const auto end_with = [](int status) {
    Outcome outcome = {.exit_code = status};
    outcome.errors =
        "Hard memory limit of 67108864 bytes exhausted at Zend/zend_string.h:320 (tried to "
        "allocate 45273088 bytes) in program.php on line 10\n";
    read_last_words(outcome);
    return outcome.end;
  };
  EXPECT_EQ(end_with(137), End::MemoryLimit);
  EXPECT_EQ(end_with(0), End::Finished);
}

}  // namespace
}  // namespace offtrace::harness::php
