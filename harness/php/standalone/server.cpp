// The fork server.
//
// It keeps one child forked, which waits for a request and then returns to run the script. The
// child reports its own exit, so the cost of tearing it down and forking the next falls on another
// core if one is free.
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#include "harness/php/standalone/library.h"

namespace offtrace::harness::php::protocol {
namespace {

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
  if (fcntl(kChannel, F_GETFD) < 0) _exit(status);  // see disown_channel()
  send(ending_from(W_EXITCODE(status & 0xFF, 0)));
  _exit(kAlreadyReported);
}

// The program's own children must not speak for it. The call, which fails, tells offtrace's
// supervisor that there are processes to clear away.
void disown_channel() {
  close(kChannel);
  std::array<char*, 2> nothing = {const_cast<char*>("")};
  execv(nothing[0], nothing.data());
}

void wait_for_request(const Brief& brief) {
  char request = 0;
  if (read(kChannel, &request, 1) != 1) _exit(1);
  send(getpid());
  if (brief.patched && !apply_patches()) _exit(1);
  fcntl(kChannel, F_SETFD, FD_CLOEXEC);
  pthread_atfork(nullptr, nullptr, disown_channel);
  lseek(STDIN_FILENO, 0, SEEK_SET);

  const itimerval timer = {
      .it_value = {brief.milliseconds / 1000, brief.milliseconds % 1000 * 1000L}};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
  // The JIT writes its log a few bytes at a time.
  static std::array<char, 1 << 14> log_buffer;
  std::setvbuf(stderr, log_buffer.data(), brief.long_log ? _IOFBF : _IOLBF, log_buffer.size());
}

}  // namespace

void serve(const Brief& brief) {
  if (!prepare_memory()) _exit(1);
  // LeakSanitizer looks for leaks when all else has been shut down.
  if (dlsym(RTLD_DEFAULT, "__lsan_do_leak_check") == nullptr) {
    skip_module_shutdown();
    on_exit(report_and_exit, nullptr);
  }
  std::fflush(nullptr);
  send(getpid());

  for (pid_t child = fork(); child != 0; child = fork()) {
    if (child < 0) _exit(1);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (status != W_EXITCODE(kAlreadyReported, 0)) send(ending_from(status));
  }
  wait_for_request(brief);
}

}  // namespace offtrace::harness::php::protocol
