// The main() of every test program that can open the built-in target, whose workers it must serve.
#include <gmock/gmock.h>

#include "harness/builtin/worker.h"

int main(int argc, char** argv) {
  offtrace::harness::builtin::serve_if_worker(argc, argv);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
