// Follows the program into the processes that it starts.
//
// Whatever environment a child is given, the library adds itself to it, with the place of the
// control folder and the child's lineage. So it gets through a shell, `env -i` or `make` into every
// php of the run.
#include <alloca.h>
#include <spawn.h>
#include <unistd.h>

#include <atomic>
#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "harness/php/preload/library.h"
#include "harness/php/preload/numbers.h"
#include "support/random.h"

namespace offtrace::harness::php::protocol {
namespace {

// Has the lineage, the pinned clock, and whether the child is a php that is in the mode already.
constexpr const char* kParentVariable = "OFFTRACE_PARENT";
constexpr const char* kPreloadVariable = "LD_PRELOAD";

using Variables = char* const*;

int& restarts() {
  static int count = 0;
  return count;
}

// Null unless the entry of an environment is of this variable.
const char* value_in(const char* entry, std::string_view name) {
  const std::string_view text = entry;
  return text.starts_with(name) && entry[name.size()] == '=' ? entry + name.size() + 1 : nullptr;
}

// What the program itself has asked to be preloaded.
const char* without_library(const char* list) {
  const PathText library = in_control_folder(kLibraryFile);
  if (!std::string_view(list).starts_with(library.data())) return list;
  list += std::strlen(library.data());
  return *list == ':' ? list + 1 : list;
}

void count_child() {
  Process& process = this_process();
  if (!process.is_running) return;  // a server forks before there is a program
  ask_for_real_id();
  ++process.children;
  ++std::atomic_ref(process.brief->report.children);
}

void become_child() {
  Process& process = this_process();
  if (!process.is_running) return;
  process.lineage = support::derive_seed(process.lineage, std::exchange(process.children, 0));
  process.is_worker = false;
}

// Calls `start` with the variables that a child is to have in the place of these. It allocates
// nothing, as a shell comes here after vfork().
template <typename Start>
auto with_library(Variables given, Start start, bool is_restart = false) {
  const Process& process = this_process();
  if (process.brief == nullptr) return start(given);
  if (!is_restart) count_child();
  if (!process.brief->follows_children) return start(given);

  std::size_t count = 0;
  while (given != nullptr && given[count] != nullptr) ++count;
  auto** variables = static_cast<char**>(alloca((count + 4) * sizeof(char*)));
  char** next = variables;
  const char* preloads = "";
  for (char* entry : std::span(given, count)) {
    if (const char* list = value_in(entry, kPreloadVariable)) {
      preloads = without_library(list);
    } else if (value_in(entry, kControlVariable) == nullptr &&
               value_in(entry, kParentVariable) == nullptr) {
      *next++ = entry;
    }
  }
  std::array<std::array<char, 3 * sizeof(PathText)>, 3> added{};
  std::snprintf(added[0].data(), added[0].size(), "%s=%s%s%.4000s", kPreloadVariable,
                in_control_folder(kLibraryFile).data(), *preloads != '\0' ? ":" : "", preloads);
  std::snprintf(added[1].data(), added[1].size(), "%s=%s", kControlVariable,
                process.control.data());
  std::snprintf(
      added[2].data(), added[2].size(), "%s=%" PRIx64 " %" PRId64 " %d", kParentVariable,
      is_restart ? process.lineage : support::derive_seed(process.lineage, process.children),
      process.elapsed, is_restart ? 1 : 0);
  for (auto& entry : added) *next++ = entry.data();
  *next = nullptr;
  return start(variables);
}

// For the functions that take no environment, and whose insides cannot be replaced.
template <typename Start>
auto with_library_in_environ(Start start) {
  return with_library(environ, [&](Variables variables) {
    char** own = std::exchange(environ, const_cast<char**>(variables));
    const auto result = start();
    environ = own;
    return result;
  });
}

// Calls `start` with the arguments of execl() and its like as an array. `rest` is then past them.
template <typename Start>
int with_listed(const char* first, va_list& rest, Start start) {
  va_list counting;
  va_copy(counting, rest);
  std::size_t count = 1;
  for (const char* word = first; word != nullptr; word = va_arg(counting, const char*)) ++count;
  va_end(counting);
  auto** words = static_cast<char**>(alloca(count * sizeof(char*)));
  words[0] = const_cast<char*>(first);
  for (std::size_t index = 1; index < count; ++index) words[index] = va_arg(rest, char*);
  return start(words);
}

}  // namespace

bool join_parent() {
  Process& process = this_process();
  const char* told = std::getenv(kParentVariable);
  if (told == nullptr) return false;
  process.lineage = take_number<std::uint64_t>(told, 16);
  process.elapsed = take_number<std::int64_t>(told);
  restarts() = take_number<int>(told);
  return true;
}

void restart_as(const char* binary, char** arguments) {
  with_library(
      environ,
      [&](Variables variables) { return CALL_HIDDEN(execve, binary, arguments, variables); },
      /*is_restart=*/true);
}

bool has_restarted() {
  return restarts() != 0;
}

void hide_from_program() {
  unsetenv(kControlVariable);
  unsetenv(kParentVariable);
  const char* list = std::getenv(kPreloadVariable);
  if (list == nullptr || *without_library(list) == '\0') {
    unsetenv(kPreloadVariable);
  } else {
    setenv(kPreloadVariable, without_library(list), /*replace=*/1);
  }
}

void ask_for_real_id() {
  std::array<char*, 2> nothing = {const_cast<char*>("")};
  if (this_process().brief->is_alone) CALL_HIDDEN(execve, "", nothing.data(), &nothing[1]);
}

}  // namespace offtrace::harness::php::protocol

using namespace offtrace::harness::php::protocol;

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

pid_t fork() noexcept {
  count_child();
  const pid_t child = CALL_HIDDEN(fork);
  if (child == 0) become_child();
  return child;
}

int execve(const char* path, char* const* words, Variables given) noexcept {
  return with_library(given, [&](Variables all) { return CALL_HIDDEN(execve, path, words, all); });
}

int execvpe(const char* name, char* const* words, Variables given) noexcept {
  return with_library(given, [&](Variables all) { return CALL_HIDDEN(execvpe, name, words, all); });
}

int execv(const char* path, char* const* words) noexcept {
  return execve(path, words, environ);
}

int execvp(const char* name, char* const* words) noexcept {
  return execvpe(name, words, environ);
}

int execl(const char* path, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  const int result = with_listed(first, rest, [&](char** words) { return execv(path, words); });
  va_end(rest);
  return result;
}

int execlp(const char* name, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  const int result = with_listed(first, rest, [&](char** words) { return execvp(name, words); });
  va_end(rest);
  return result;
}

int execle(const char* path, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  const int result = with_listed(
      first, rest, [&](char** words) { return execve(path, words, va_arg(rest, Variables)); });
  va_end(rest);
  return result;
}

int posix_spawn(pid_t* child, const char* path, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, char* const* words, Variables given) {
  return with_library(given, [&](Variables all) {
    return CALL_HIDDEN(posix_spawn, child, path, actions, attributes, words, all);
  });
}

int posix_spawnp(pid_t* child, const char* name, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, char* const* words, Variables given) {
  return with_library(given, [&](Variables all) {
    return CALL_HIDDEN(posix_spawnp, child, name, actions, attributes, words, all);
  });
}

std::FILE* popen(const char* command, const char* mode) {
  return with_library_in_environ([&] { return CALL_HIDDEN(popen, command, mode); });
}

int system(const char* command) {
  return with_library_in_environ([&] { return CALL_HIDDEN(system, command); });
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
