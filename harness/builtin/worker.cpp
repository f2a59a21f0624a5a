#include "harness/builtin/worker.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <thread>

#include "harness/builtin/wire.h"
#include "support/native_stack.h"
#include "support/process.h"

namespace offtrace::harness::builtin {
namespace {

// Output is buffered for speed, but must show while the program goes on, or loops for ever.
void keep_flushing_output() {
  std::thread([] {
    while (std::fflush(stdout) == 0) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }).detach();
}

void serve() {
  const support::Descriptor channel(support::Child::kChannel);
  wire::Reader reader;
  Engine engine;
  bool flushing = false;
  for (wire::Request request; reader.receive(channel, request); request = {}) {
    request.engine.on_dump = [](std::string_view text) {
      std::fwrite(text.data(), 1, text.size(), stderr);
    };
    if (request.stream_output) {
      if (!std::exchange(flushing, true)) keep_flushing_output();
      request.engine.on_output = [](std::string_view text) {
        if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stdout);
      };
    }
    Outcome result = engine.execute(request.engine);
    std::fflush(stdout);
    if (!request.want_features) result.features.clear();
    if (!wire::send(channel, result)) return;
  }
}

}  // namespace

void serve_if_worker(int argc, char** argv) {
  if (argc != 2 || argv[1] != kWorkerArgument) return;
  prctl(PR_SET_NAME, "offtrace-worker");
  support::allow_stack_of(64 << 20);  // for recursion through builtins and traces
  serve();
  _exit(0);
}

}  // namespace offtrace::harness::builtin
