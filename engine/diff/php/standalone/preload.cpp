// The fork server: a library that LD_PRELOAD puts into a stock php binary.
//
// When php has started up and opens its script, the process turns into a server. For each byte on
// its channel it forks, and the child returns from fopen() to run the script as it is then.
// The server sends three kinds of int: its own process id once, and for each run the child's id
// and then its wait status. fork_server.cpp is the other end.
//
// This file uses nothing of the C++ runtime, which php may not have or may have its own copy of.
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

constexpr int kChannel = 3;
constexpr const char* kScriptVariable = "OFFTRACE_FORK_AT";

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

// Opcache keeps scripts and traces in shared memory, where one child would find another's.
// Replacing mmap() would not do: php binds a shared opcache straight to the C library.
bool unshare_memory() {
  std::FILE* maps = std::fopen("/proc/self/maps", "re");
  bool done = maps != nullptr;
  std::array<char, 8192> line{};
  while (done && std::fgets(line.data(), line.size(), maps) != nullptr) {
    char* start = nullptr;
    char* end = nullptr;
    std::array<char, 5> access{};
    std::sscanf(line.data(), "%p-%p %4s", reinterpret_cast<void**>(&start),
                reinterpret_cast<void**>(&end), access.data());
    if (access[3] != 's' || std::strstr(line.data(), " (deleted)") == nullptr) continue;
    done = make_private(
        start, end - start,
        PROT_READ | (access[1] == 'w' ? PROT_WRITE : 0) | (access[2] == 'x' ? PROT_EXEC : 0));
  }
  if (maps != nullptr) std::fclose(maps);
  return done;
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
void exit_at_once(int status, void* /*argument*/) {
  std::fflush(nullptr);
  _exit(status);
}

// Returns only in a child.
void serve() {
  if (!unshare_memory()) _exit(1);
  skip_module_shutdown();
  on_exit(exit_at_once, nullptr);
  // The JIT writes its log a few bytes at a time.
  static char log_buffer[1 << 16];
  std::fflush(nullptr);
  std::setvbuf(stderr, log_buffer, _IOFBF, sizeof log_buffer);

  send(getpid());
  for (char request = 0; read(kChannel, &request, 1) == 1;) {
    const pid_t child = fork();
    if (child < 0) break;
    if (child == 0) {
      close(kChannel);
      return;
    }
    send(child);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    send(status);
  }
  _exit(0);
}

std::FILE* open_after_forking(const char* real_name, const char* path, const char* mode) {
  const char* script = std::getenv(kScriptVariable);
  if (script != nullptr && path != nullptr && std::strcmp(path, script) == 0) {
    unsetenv(kScriptVariable);
    serve();
  }
  using Open = std::FILE* (*)(const char*, const char*);
  return reinterpret_cast<Open>(dlsym(RTLD_NEXT, real_name))(path, mode);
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
