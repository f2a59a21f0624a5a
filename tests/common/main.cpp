// The main() of every test program that can open the built-in target, whose workers it must serve.
#include <gmock/gmock.h>

#include "engine/diff/builtin/worker.h"

int main(int argc, char** argv) {
  offtrace::diff::serve_if_worker(argc, argv);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
