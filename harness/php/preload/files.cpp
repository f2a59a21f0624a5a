// The files as php is to see them: with stand-ins, and with pinned times.
//
// A reducer's candidate or a .phpt's program has to lie where the user's file does, and must not be
// written there. So php is shown a stand-in whenever it asks for that path.
#include <dirent.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "harness/php/preload/library.h"
#include "harness/php/preload/numbers.h"
#include "support/hash.h"

namespace offtrace::harness::php::protocol {
namespace {

bool is(const char* path, const PathText& text) {
  return std::strcmp(path, text.data()) == 0;
}

const char* or_stand_in(const char* path) {
  const Brief* brief = running_brief();
  if (brief == nullptr || path == nullptr) return path;
  if (std::strncmp(path, "/proc/", 6) == 0 && number_at<int>(path + 6) == kPinnedProcessId)
    ask_for_real_id();
  if (!brief->stands_in || (!is(path, brief->path) && !is(path, brief->name))) return path;
  static const PathText kStandIn = in_control_folder(kStandInFile);
  return kStandIn.data();
}

bool has_private_copy() {
  return this_process().brief != nullptr && this_process().brief->has_private_copy;
}

// php opens an include by its real path, and needs nothing else of it.
int open_other_stand_in(const char* path, int flags) {
  const Process& process = this_process();
  if (process.brief == nullptr || !process.is_php || !process.brief->has_more_stand_ins ||
      (flags & O_ACCMODE) != O_RDONLY || (!process.is_running && !has_restarted()))
    return -1;
  std::array<char, 64> name{};
  std::snprintf(name.data(), name.size(), "%s/%lx", kStandInFolder, support::stable_hash(path));
  return openat(AT_FDCWD, in_control_folder(name.data()).data(), flags);
}

// SQLite reads its random numbers from /dev/urandom.
int& source_of_chance() {
  static int descriptor = -1;
  return descriptor;
}

// php follows /dev/stdout to a name such as /proc/7/fd/pipe:[123], which cannot be opened. Where
// the user has a terminal or a file there, it works.
int own_stream_at(const char* path) {
  const char* name = running_brief() != nullptr ? std::strstr(path, "/fd/pipe:[") : nullptr;
  if (name == nullptr) return -1;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat status {};
    if (fstatat(stream, "", &status, AT_EMPTY_PATH) == 0 &&
        status.st_ino == number_at<ino_t>(std::strchr(name, '[') + 1))
      return stream;
  }
  return -1;
}

int with_pinned_times(int result, struct stat* status) {
  if (result != 0) return result;
  for (timespec* time : {&status->st_atim, &status->st_mtim, &status->st_ctim})
    pin_file_time(*time);
  if (Brief* brief = running_brief(); brief != nullptr && brief->touches.count > 0)
    status->st_mtim.tv_sec += brief->touches.find(status->st_ino).seconds;
  return result;
}

// The only file that php locks as it starts up is opcache's own, which has no name.
bool is_opcaches_lock(int descriptor, int command) {
  static int known = -1;
  const Process& process = this_process();
  if (!process.is_php || process.brief == nullptr || (command != F_SETLK && command != F_SETLKW))
    return false;
  struct stat status {};
  if (!process.is_running && fstatat(descriptor, "", &status, AT_EMPTY_PATH) == 0 &&
      status.st_nlink == 0)
    known = descriptor;
  return descriptor == known;
}

}  // namespace
}  // namespace offtrace::harness::php::protocol

using namespace offtrace::harness::php::protocol;

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

// This is how php opens the script that it is given.
std::FILE* fopen(const char* path, const char* mode) {
  start_if_script(path);
  PathText real{};
  if (has_restarted() && this_process().brief->has_more_stand_ins && mode[0] == 'r' &&
      realpath(path, real.data()) != nullptr) {
    if (const int stand_in = open_other_stand_in(real.data(), O_RDONLY); stand_in >= 0)
      return fdopen(stand_in, mode);
  }
  return CALL_HIDDEN(fopen, or_stand_in(path), mode);
}

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  const mode_t mode = creates ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  if (this_process().notes > 0 && is(path, in_control_folder(kNotesFile)))
    return dup(this_process().notes);
  if (const int stream = own_stream_at(path); stream >= 0) return dup(stream);
  const int stand_in = open_other_stand_in(path, flags);
  if (stand_in >= 0) return stand_in;
  const int descriptor = CALL_HIDDEN(open, or_stand_in(path), flags, mode);
  if (descriptor >= 0 && running_brief() != nullptr && std::strcmp(path, "/dev/urandom") == 0)
    source_of_chance() = descriptor;
  return descriptor;
}

DIR* opendir(const char* path) {
  return CALL_HIDDEN(opendir, or_stand_in(path));
}

// The supervisor can open a folder of the private copy for a process, but cannot move it there.
int chdir(const char* path) noexcept {
  if (!has_private_copy()) return CALL_HIDDEN(chdir, path);
  const int folder = openat(AT_FDCWD, path, O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return -1;
  const int result = fchdir(folder);
  CALL_HIDDEN(close, folder);
  return result;
}

int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t* actions,
                                         const char* path) noexcept {
  if (!has_private_copy()) return CALL_HIDDEN(posix_spawn_file_actions_addchdir_np, actions, path);
  // A child has no use for the fork server's descriptor.
  return posix_spawn_file_actions_addopen(actions, kChannel, path, O_PATH | O_DIRECTORY, 0) |
         posix_spawn_file_actions_addfchdir_np(actions, kChannel) |
         posix_spawn_file_actions_addclose(actions, kChannel);
}

int access(const char* path, int mode) noexcept {
  return CALL_HIDDEN(access, or_stand_in(path), mode);
}

int stat(const char* path, struct stat* status) noexcept {
  return with_pinned_times(fstatat(AT_FDCWD, or_stand_in(path), status, 0), status);
}

int lstat(const char* path, struct stat* status) noexcept {
  return with_pinned_times(fstatat(AT_FDCWD, or_stand_in(path), status, AT_SYMLINK_NOFOLLOW),
                           status);
}

int fstat(int descriptor, struct stat* status) noexcept {
  return with_pinned_times(CALL_HIDDEN(fstat, descriptor, status), status);
}

ssize_t read(int descriptor, void* bytes, std::size_t size) {
  const ssize_t count = CALL_HIDDEN(read, descriptor, bytes, size);
  if (count > 0 && descriptor == source_of_chance()) draw_bytes(bytes, count);
  Brief* brief = this_process().is_running ? this_process().brief : nullptr;
  struct stat status {};
  if (count == 0 && brief != nullptr && brief->input_inode != 0 &&
      CALL_HIDDEN(fstat, descriptor, &status) == 0 && status.st_ino == brief->input_inode)
    brief->report.has_read_input = true;
  return count;
}

int close(int descriptor) {
  if (descriptor == STDOUT_FILENO) set_gathering(false);
  if (descriptor == source_of_chance()) source_of_chance() = -1;
  return CALL_HIDDEN(close, descriptor);
}

int fcntl(int descriptor, int command, ...) {
  va_list rest;
  va_start(rest, command);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (!is_opcaches_lock(descriptor, command))
    return CALL_HIDDEN(fcntl, descriptor, command, argument);
  // A process that is alone has nobody to keep out.
  if (this_process().is_running && this_process().brief->is_alone) return 0;
  return static_cast<int>(syscall(SYS_fcntl, descriptor, command, argument, kLockIsPrivate));
}

// The same functions, by the names that other builds call them.
[[gnu::alias("fopen")]] std::FILE* fopen64(const char* path, const char* mode);
[[gnu::alias("open")]] int open64(const char* path, int flags, ...);
[[gnu::alias("fcntl")]] int fcntl64(int descriptor, int command, ...);

int stat64(const char* path, struct stat64* status) noexcept {
  return stat(path, reinterpret_cast<struct stat*>(status));
}

int lstat64(const char* path, struct stat64* status) noexcept {
  return lstat(path, reinterpret_cast<struct stat*>(status));
}

int fstat64(int descriptor, struct stat64* status) noexcept {
  return fstat(descriptor, reinterpret_cast<struct stat*>(status));
}

int __open_2(const char* path, int flags) {
  return open(path, flags);
}

int __xstat(int /*version*/, const char* path, struct stat* status) {
  return stat(path, status);
}

int __lxstat(int /*version*/, const char* path, struct stat* status) {
  return lstat(path, status);
}

int __fxstat(int /*version*/, int descriptor, struct stat* status) {
  return fstat(descriptor, status);
}
[[gnu::alias("__open_2")]] int __open64_2(const char* path, int flags);
[[gnu::alias("__xstat")]] int __xstat64(int version, const char* path, struct stat* status);
[[gnu::alias("__lxstat")]] int __lxstat64(int version, const char* path, struct stat* status);
[[gnu::alias("__fxstat")]] int __fxstat64(int version, int descriptor, struct stat* status);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
