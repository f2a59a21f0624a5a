// Starts a run: when php has started up and opens its script, the Brief takes effect.
//
// A reducer's candidate or a .phpt's program has to lie where the user's file does, and must not be
// written there. So php is shown a stand-in whenever it asks for that path.
#undef _FORTIFY_SOURCE  // which would define some of these functions inline

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "harness/php/standalone/library.h"
#include "support/hash.h"

namespace offtrace::harness::php::protocol {
namespace {

// The functions below can be given nothing, so what they share is static.
struct State {
  PathText control;
  PathText stand_in;
  Brief* brief;
  bool is_running;
};

State& state() {
  static State only;
  return only;
}

void start_run(char* argument, Brief& brief);

[[gnu::constructor]] void map_brief() {
  // A wrapper gets this library too.
  const char* control = std::getenv(kControlVariable);
  if (control == nullptr || dlsym(RTLD_DEFAULT, "zend_execute") == nullptr) return;
  std::snprintf(state().control.data(), state().control.size(), "%s", control);
  state().stand_in = in_control_folder(kStandInFile);
  const int file = open(in_control_folder(kBriefFile).data(), O_RDWR | O_CLOEXEC);
  void* shared = mmap(nullptr, sizeof(Brief), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (shared == MAP_FAILED) _exit(1);
  state().brief = static_cast<Brief*>(shared);
  state().brief->awaits_php = false;
  // A process of its own can show its start-up too, unless opcache.so has yet to be loaded.
  if (std::getenv(kServeVariable) == nullptr) set_breakpoints(state().brief->breakpoints);
  if (state().brief->starts_at_once) start_run(nullptr, *state().brief);
}

bool is(const char* path, const PathText& text) {
  return path != nullptr && std::strcmp(path, text.data()) == 0;
}

bool restrain() {
  static std::array<sock_filter, BPF_MAXINSNS> filter;
  const int file = open(in_control_folder(kFilterFile).data(), O_RDONLY | O_CLOEXEC);
  const ssize_t size = read(file, filter.data(), sizeof filter);
  close(file);
  const sock_fprog program = {static_cast<std::uint16_t>(size / sizeof filter[0]), filter.data()};
  return size > 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

void start_run(char* argument, Brief& brief) {
  catch_crashes();
  const bool has_ubsan = dlsym(RTLD_DEFAULT, "__ubsan_handle_add_overflow") != nullptr;
  if (std::getenv(kServeVariable) != nullptr) serve(brief);
  // php goes on to use this very string for __FILE__ and $argv[0]. offtrace has left room in it.
  if (is(argument, brief.argument) && !is(argument, brief.name))
    std::memcpy(argument, brief.name.data(), std::strlen(brief.name.data()) + 1);
  for (const char* entry = brief.environment.data(); *entry != '\0';
       entry += std::strlen(entry) + 1) {
    if (std::strchr(entry, '=') == nullptr) {
      unsetenv(entry);
    } else {
      putenv(strdup(entry));
    }
  }
  if (!set_breakpoints(brief.breakpoints)) _exit(1);
  if (brief.restrains && !restrain()) _exit(1);
  brief.report.started = true;
  brief.report.has_ubsan = has_ubsan;
  state().is_running = true;
}

const char* or_stand_in(const char* path) {
  const Brief* brief = running_brief();
  const bool is_script = brief != nullptr && (is(path, brief->path) || is(path, brief->name));
  return is_script && brief->stands_in ? state().stand_in.data() : path;
}

// php opens an include by its real path, and needs nothing else of it.
int open_other_stand_in(const char* path, int flags) {
  const Brief* brief = running_brief();
  if (brief == nullptr || !brief->has_more_stand_ins || (flags & O_ACCMODE) != O_RDONLY) return -1;
  std::array<char, 64> name{};
  std::snprintf(name.data(), name.size(), "%s/%lx", kStandInFolder, support::stable_hash(path));
  return openat(AT_FDCWD, in_control_folder(name.data()).data(), flags);
}

const char* after_starting(const char* path) {
  Brief* brief = state().brief;
  // A thread-safe php opens the script by its absolute path.
  if (brief != nullptr && !state().is_running &&
      (is(path, brief->argument) || is(path, brief->path)))
    start_run(const_cast<char*>(path), *brief);
  return or_stand_in(path);
}

}  // namespace

Brief* running_brief() {
  return state().is_running ? state().brief : nullptr;
}

PathText in_control_folder(const char* name) {
  PathText path{};
  std::snprintf(path.data(), path.size(), "%.4000s/%s", state().control.data(), name);
  return path;
}

}  // namespace offtrace::harness::php::protocol

using offtrace::harness::php::protocol::after_starting;
using offtrace::harness::php::protocol::open_other_stand_in;
using offtrace::harness::php::protocol::or_stand_in;

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

std::FILE* fopen(const char* path, const char* mode) {
  return CALL_HIDDEN(fopen, after_starting(path), mode);
}

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  const mode_t mode = creates ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  const int stand_in = open_other_stand_in(path, flags);
  return stand_in >= 0 ? stand_in : CALL_HIDDEN(open, or_stand_in(path), flags, mode);
}

int access(const char* path, int mode) noexcept {
  return CALL_HIDDEN(access, or_stand_in(path), mode);
}

int stat(const char* path, struct stat* status) noexcept {
  return fstatat(AT_FDCWD, or_stand_in(path), status, 0);
}

int lstat(const char* path, struct stat* status) noexcept {
  return fstatat(AT_FDCWD, or_stand_in(path), status, AT_SYMLINK_NOFOLLOW);
}

// The same functions, by the names that other builds call them.
[[gnu::alias("fopen")]] std::FILE* fopen64(const char* path, const char* mode);
[[gnu::alias("open")]] int open64(const char* path, int flags, ...);

int __open_2(const char* path, int flags) {
  return open(path, flags);
}

int __xstat(int /*version*/, const char* path, struct stat* status) {
  return stat(path, status);
}

int __lxstat(int /*version*/, const char* path, struct stat* status) {
  return lstat(path, status);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
