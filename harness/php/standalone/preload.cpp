// The fork server: a library that LD_PRELOAD puts into a stock php binary.
//
// When php has started up and opens its script, the process turns into a server. It keeps one
// child forked, which waits for a request and then returns from fopen() to run the script as it is
// by then. The child reports its own exit, so the cost of tearing it down and forking the next
// falls on another core if one is free.
//
// This file uses nothing of the C++ runtime, which php may not have or may have its own copy of.
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#include "harness/php/fork_protocol.h"
#include "harness/php/standalone/patches.h"
#include "harness/php/standalone/restraint.h"

namespace {

using namespace offtrace::harness::php::protocol;

// The status of a child that has sent its own ending. php never passes this one to _exit().
constexpr int kAlreadyReported = 213;

void send(int value) {
  if (write(kChannel, &value, sizeof value) != sizeof value) _exit(1);
}

constexpr std::size_t kPage = 4096;

// Puts a private copy in the place of a shared mapping. Little of it has been touched, and each
// page that is left out makes every fork cheaper.
bool make_private(char* start, std::size_t size, int protection) {
  static constexpr std::array<char, kPage> kZeros{};
  void* copy = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  auto* touched = static_cast<unsigned char*>(std::malloc(size / kPage));
  const bool ready = copy != MAP_FAILED && touched != nullptr && mincore(start, size, touched) == 0;
  if (ready) madvise(copy, size, MADV_NOHUGEPAGE);  // a child would copy a whole one at a time
  for (std::size_t at = 0; ready && at < size; at += kPage) {
    if ((touched[at / kPage] & 1) != 0 && std::memcmp(start + at, kZeros.data(), kPage) != 0) {
      std::memcpy(static_cast<char*>(copy) + at, start + at, kPage);
    }
  }
  std::free(touched);
  return ready && mprotect(copy, size, protection) == 0 &&
         mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) != MAP_FAILED;
}

struct Mapping {
  char* start;
  char* end;
  unsigned long file;  // its inode
  int protection;
  bool is_shared_memory;
  bool is_library;
};

// Returns how many there are, or 0 if they do not fit.
std::size_t read_mappings(std::span<Mapping> mappings) {
  std::FILE* maps = std::fopen("/proc/self/maps", "re");
  if (maps == nullptr) return 0;
  std::size_t count = 0;
  std::array<char, 8192> line{};
  for (; count < mappings.size() && std::fgets(line.data(), line.size(), maps) != nullptr;
       ++count) {
    Mapping& mapping = mappings[count];
    std::array<char, 5> access{};
    std::sscanf(line.data(), "%p-%p %4s %*s %*s %lu", reinterpret_cast<void**>(&mapping.start),
                reinterpret_cast<void**>(&mapping.end), access.data(), &mapping.file);
    mapping.protection = (access[0] == 'r' ? PROT_READ : 0) | (access[1] == 'w' ? PROT_WRITE : 0) |
                         (access[2] == 'x' ? PROT_EXEC : 0);
    mapping.is_shared_memory =
        access[3] == 's' && std::strstr(line.data(), " (deleted)") != nullptr;
    mapping.is_library = access[3] == 'p' && std::strstr(line.data(), ".so") != nullptr;
  }
  std::fclose(maps);
  return count < mappings.size() ? count : 0;
}

bool prepare_memory() {
  static std::array<Mapping, 4096> mappings;
  const std::size_t count = read_mappings(mappings);
  for (std::size_t index = 0; index < count; ++index) {
    const Mapping& mapping = mappings[index];
    const std::size_t size = mapping.end - mapping.start;
    // Opcache keeps scripts and traces in shared memory, where one child would find another's.
    // Replacing mmap() would not do: php binds a shared opcache straight to the C library.
    if (mapping.is_shared_memory && !make_private(mapping.start, size, mapping.protection)) {
      return false;
    }
    // A fork pays for each mapping, and each of some sixty libraries has five. Given a neighbour's
    // protection, a read-only one merges with it.
    if (mapping.is_library && mapping.protection == PROT_READ) {
      const Mapping& next = mappings[index + 1];
      const bool before_data = next.file == mapping.file && (next.protection & PROT_WRITE) != 0;
      mprotect(mapping.start, size, PROT_READ | (before_data ? PROT_WRITE : PROT_EXEC));
    }
  }
  return count > 0;
}

// Shutting the modules down takes longer than most programs, and comes after all that a program
// can see: its destructors, its output and its exit status belong to the request's shutdown.
void skip_module_shutdown() {
#if defined(__x86_64__)
  auto* entry = static_cast<unsigned char*>(dlsym(RTLD_DEFAULT, "php_module_shutdown"));
  if (entry == nullptr) return;
  unsigned char* page = entry - reinterpret_cast<std::uintptr_t>(entry) % kPage;
  if (mprotect(page, kPage, PROT_READ | PROT_WRITE) != 0) return;
  constexpr unsigned char kReturn = 0xC3;
  *entry = kReturn;
  mprotect(page, kPage, PROT_READ | PROT_EXEC);
#endif
}

// The handler registered last runs first, and this one spares the libraries their destructors.
void report_and_exit(int status, void* /*argument*/) {
  std::fflush(nullptr);
  send(ending_from(W_EXITCODE(status & 0xFF, 0)));
  _exit(kAlreadyReported);
}

void wait_for_request() {
  Request request{};
  if (read(kChannel, &request, sizeof request) != sizeof request) _exit(1);
  send(getpid());
  if (request.patched && !apply_patches()) _exit(1);
  const itimerval timer = {
      .it_value = {request.milliseconds / 1000, request.milliseconds % 1000 * 1000L}};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
  // The JIT writes its log a few bytes at a time.
  static std::array<char, 1 << 14> log_buffer;
  std::setvbuf(stderr, log_buffer.data(), request.long_log ? _IOFBF : _IOLBF, log_buffer.size());
}

// Returns only in a child.
void serve() {
  if (!prepare_memory()) _exit(1);
  skip_module_shutdown();
  forbid_harmful_calls();
  on_exit(report_and_exit, nullptr);
  std::fflush(nullptr);
  send(getpid());
  for (pid_t child = fork(); child != 0; child = fork()) {
    if (child < 0) _exit(1);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (status != W_EXITCODE(kAlreadyReported, 0)) send(ending_from(status));
  }
  wait_for_request();
}

std::FILE* open_after_forking(const char* real_name, const char* path, const char* mode) {
  using Open = std::FILE* (*)(const char*, const char*);
  const auto real_open = reinterpret_cast<Open>(dlsym(RTLD_NEXT, real_name));
  const char* script = std::getenv(kScriptVariable);
  if (script != nullptr && path != nullptr && std::strcmp(path, script) == 0) {
    unsetenv(kScriptVariable);
    serve();
  }
  return real_open(path, mode);
}

}  // namespace

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

std::FILE* fopen(const char* path, const char* mode) {
  return open_after_forking("fopen", path, mode);
}

std::FILE* fopen64(const char* path, const char* mode) {
  return open_after_forking("fopen64", path, mode);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
