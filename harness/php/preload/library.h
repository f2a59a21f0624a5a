// The parts of the library that LD_PRELOAD puts into a stock php binary. preload.cpp joins them.
//
// It is also loaded into whatever the program starts, so that it gets into every php of a run. The
// parts use nothing of the C++ runtime, which php may not have or may have its own copy of. Of the
// C library they use only what musl has too, so that one file loads into any process. A test sees
// to that.
#pragma once

#include <dlfcn.h>

#include <cstring>
#include <ctime>

#include "harness/php/preload/fork_protocol.h"
#include "harness/php/preload/mappings.h"

namespace offtrace::harness::php::protocol {

// What the library knows of the process that it is in. The functions that it replaces can be given
// nothing, so there is one of these.
struct Process {
  PathText control;
  Brief* brief;  // null in the user's wrapper
  bool is_php;
  bool is_running;  // a php that has started up, or any other child
  bool is_worker;   // of the web server that offtrace has started
  int server;       // the id of the fork server that it is or comes from, or 0
  int notes;        // kNotesFile, where it had to be opened in advance

  // Tells the processes of a run apart, as an id would, but is the same in every run.
  std::uint64_t lineage;
  std::uint64_t children;
  std::int64_t elapsed;  // on its pinned clock, in nanoseconds
  // OpenSSL's are counted apart, so that a login to a database does not depend on what came before.
  std::uint64_t draws;
  std::uint64_t draws_of_openssl;
};
Process& this_process();

// The run that has started, or null while php starts up and in what is no php.
Brief* running_brief();

PathText in_control_folder(const char* name);

// Calls `visit` with each entry of one of the Brief's lists.
template <std::size_t kSize, typename Visit>
void for_each_entry(const std::array<char, kSize>& list, Visit visit) {
  for (const char* entry = list.data(); *entry != '\0'; entry += std::strlen(entry) + 1)
    visit(entry);
}

// Starts the run if php is opening its script at this path.
void start_if_script(const char* path);

// The function or variable that php exports under this name, or null.
template <typename Symbol>
Symbol* exported(const char* name) {
  return reinterpret_cast<Symbol*>(dlsym(RTLD_DEFAULT, name));
}

// Counts the blocks of php's heap from now on, and says at the end whether any are left.
void count_blocks();
void report_leaks();

// Has php tell the library of each request and each fatal error.
void hook_engine();

// Takes over what a parent has passed on, and returns false if there was no parent.
bool join_parent();
// In a php that the program has started: becomes the same command with the settings of the mode,
// unless it is that already.
void put_child_in_mode(char** arguments);
// Executes a php as this very process, and not as its child.
void restart_as(const char* binary, char** arguments);
bool has_restarted();
// Takes the library out of the environment that the program sees.
void hide_from_program();
// See Brief::is_alone.
void ask_for_real_id();

// Fills them and returns true, if chance is pinned in this process.
bool draw_bytes(void* bytes, std::size_t size, bool is_for_openssl = false);

// See Brief::request_number.
void pin_request();

// The time that a file which the run has written has on the pinned clock.
void pin_file_time(timespec& time);

// Turns this process into a fork server. Returns only in a child, which has been given a run.
void serve(Brief& brief);
// In such a child, as php exits. It does not return, unless a sanitizer has yet to look for leaks.
void exit_served_run(int status);
// In such a child, reports this wait status and does not return. Elsewhere it does nothing.
void end_served_run(int status);
// The status of a child that has sent its own ending. php never passes this one to _exit().
inline constexpr int kAlreadyReported = 213;

// Whether to hold back what is written to standard output. Either way, what was held is written.
void set_gathering(bool is_on);
// Returns false unless it has taken these bytes.
bool gather(int descriptor, const void* bytes, std::size_t size);

// In the server: keeps a copy of its memory, which later children can go back to.
void take_image();
// In a child. Returns false at first, and true each time that try_to_rewind() comes back here.
bool set_checkpoint();
// Changes php's code until then.
bool edit_code(std::span<Edit> edits);
// Returns only if it cannot.
void try_to_rewind();

// Each changes this process's own copy of php's code, and returns false if it cannot. Rewinding
// takes out patches, and leaves breakpoints.
bool apply_patches(Brief& brief);
bool set_breakpoints(const Brief& brief);

void catch_crashes();
// Notes where, and then ends the run.
void on_crash(int signal);
// Ends the run as this signal would.
void die_of(int signal);

}  // namespace offtrace::harness::php::protocol

// Calls the definition of a function that this library's own hides.
#define CALL_HIDDEN(function, ...)                                                                 \
  [] {                                                                                             \
    static const auto hidden = reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function)); \
    return hidden;                                                                                 \
  }()(__VA_ARGS__)
