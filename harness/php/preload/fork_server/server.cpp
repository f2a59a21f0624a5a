// The fork server.
//
// It keeps one child forked, which waits for a request and then returns to run the script. The
// child reports its own exit, so the cost of tearing it down and forking the next falls on another
// core if one is free. A child that can rewind waits for the next request instead.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "harness/php/preload/library.h"
#include "harness/php/preload/mappings.h"
#include "harness/php/preload/processors/processor.h"

namespace offtrace::harness::php::protocol {
namespace {

// Null but in a child that has been given a run.
const Brief*& served_brief() {
  static const Brief* brief = nullptr;
  return brief;
}

void set_timer(unsigned milliseconds) {
  const itimerval timer = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000L}};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

void send(int value) {
  if (write(kChannel, &value, sizeof value) != sizeof value) _exit(1);
}

// Puts a private copy in the place of a shared mapping, little of which has been touched.
bool make_private(char* start, std::size_t size, int protection) {
  char* copy = allocate_pages(size);
  auto* touched = static_cast<unsigned char*>(std::malloc(size / page_size()));
  const bool ready = copy != nullptr && touched != nullptr && mincore(start, size, touched) == 0;
  for (std::size_t at = 0; ready && at < size; at += page_size()) {
    if ((touched[at / page_size()] & 1) != 0) copy_unless_zeros(copy + at, start + at);
  }
  std::free(touched);
  return ready && mprotect(copy, size, protection) == 0 &&
         mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) != MAP_FAILED;
}

bool prepare_memory() {
  const std::span<const Mapping> mappings = read_mappings();
  for (std::size_t index = 0; index < mappings.size(); ++index) {
    const Mapping& mapping = mappings[index];
    const std::size_t size = mapping.size();
    // Opcache keeps scripts and traces in shared memory, where one child would find another's.
    if (mapping.is_shared_memory && !make_private(mapping.start, size, mapping.protection)) {
      return false;
    }
    // A fork pays for each mapping, and each of some sixty libraries has five. Given a neighbour's
    // protection, a read-only one merges with it.
    if (mapping.is_library && mapping.protection == PROT_READ && index + 1 < mappings.size()) {
      const Mapping& next = mappings[index + 1];
      const bool before_data = next.file == mapping.file && (next.protection & PROT_WRITE) != 0;
      mprotect(mapping.start, size, PROT_READ | (before_data ? PROT_WRITE : PROT_EXEC));
    }
  }
  return !mappings.empty();
}

// Shutting the modules down takes longer than most programs, and comes after all that a program
// can see: its destructors, its output and its exit status belong to the request's shutdown.
void skip_module_shutdown() {
  auto* code = static_cast<std::uint8_t*>(dlsym(RTLD_DEFAULT, "php_module_shutdown"));
  if (code == nullptr) return;
  for (const char byte : this_processor().return_instruction) {
    Edit edit = {code++, static_cast<std::uint8_t>(byte)};
    swap_into_code({&edit, 1});
  }
}

// What the server has found out before its first fork.
struct Sanitizers {
  bool is_any;           // it ends a run without a word to the library, and has terabytes mapped
  bool looks_for_leaks;  // when all else has been shut down
};

Sanitizers& sanitizers() {
  static Sanitizers found;
  return found;
}

// offtrace's options for ASan start with the one that turns the search off. The user's come later.
Sanitizers find_sanitizers() {
  const auto has = [](const char* symbol) { return dlsym(RTLD_DEFAULT, symbol) != nullptr; };
  const auto mentions_leaks = [](const char* variable, std::size_t from) {
    const char* options = std::getenv(variable);
    return options != nullptr &&
           std::string_view(options).find("detect_leaks", from) != std::string_view::npos;
  };
  const bool can_look = has("__lsan_do_leak_check");
  return {can_look || has("__sanitizer_print_stack_trace"),
          can_look && (!has("__asan_init") || mentions_leaks("ASAN_OPTIONS", 1) ||
                       mentions_leaks("LSAN_OPTIONS", 0))};
}

void wait_for_request() {
  char request = 0;
  if (read(kChannel, &request, 1) != 1) _exit(1);
  if (request == kRetire) _exit(kAlreadyReported);
}

void take_run(Brief& brief) {
  wait_for_request();
  // A child that maps their table after its checkpoint cannot go back.
  if (brief.rewinds && !set_breakpoints(brief)) _exit(1);
  if (brief.rewinds && set_checkpoint()) wait_for_request();
  send(gettid());
  served_brief() = &brief;
  if (!apply_patches(brief)) _exit(1);
  fcntl(kChannel, F_SETFD, FD_CLOEXEC);
  lseek(STDIN_FILENO, 0, SEEK_SET);

  set_timer(brief.milliseconds);
  set_gathering(brief.gathers_output && !sanitizers().is_any);
  // The JIT writes its log a few bytes at a time.
  static std::array<char, 1 << 14> log_buffer;
  std::setvbuf(stderr, log_buffer.data(), brief.long_log ? _IOFBF : _IOLBF, log_buffer.size());
}

}  // namespace

void end_served_run(int status) {
  if (served_brief() == nullptr) return;
  set_timer(0);
  set_gathering(false);
  // The brief is offtrace's again as soon as the ending is sent.
  const bool rewinds = std::exchange(served_brief(), nullptr)->rewinds;

  send(ending_from(status));
  if (rewinds) try_to_rewind();
  _exit(kAlreadyReported);
}

// That spares the libraries their destructors.
void exit_served_run(int status) {
  if (served_brief() == nullptr || sanitizers().looks_for_leaks) return;
  std::fflush(nullptr);
  end_served_run(W_EXITCODE(status & 0xFF, 0));
}

void serve(Brief& brief) {
  if (!prepare_memory()) _exit(1);
  sanitizers() = find_sanitizers();
  bool wants_image = !sanitizers().is_any;
  if (!sanitizers().looks_for_leaks) skip_module_shutdown();
  std::signal(SIGVTALRM, die_of);
  std::fflush(nullptr);
  send(this_process().server = getpid());

  for (pid_t child = fork(); child != 0; child = fork()) {
    if (child < 0) _exit(1);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (status != W_EXITCODE(kAlreadyReported, 0)) send(ending_from(status));
    if (brief.rewinds && std::exchange(wants_image, false)) take_image();
  }
  take_run(brief);
}

}  // namespace offtrace::harness::php::protocol
