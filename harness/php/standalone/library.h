// The parts of the library that LD_PRELOAD puts into a stock php binary. preload.cpp joins them.
//
// They use nothing of the C++ runtime, which php may not have or may have its own copy of.
#pragma once

#include <dlfcn.h>

#include "harness/php/fork_protocol.h"
#include "harness/php/standalone/mappings.h"

namespace offtrace::harness::php::protocol {

// The run that has started, or null while php starts up.
Brief* running_brief();

PathText in_control_folder(const char* name);

// Turns this process into a fork server. Returns only in a child, which has been given a run.
void serve(Brief& brief);
// In such a child, reports this wait status and does not return. Elsewhere it does nothing.
void end_served_run(int status);
// The status of a child that has sent its own ending. php never passes this one to _exit().
inline constexpr int kAlreadyReported = 213;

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
bool set_breakpoints(Breakpoints table);

void catch_crashes();
// Notes where, and then ends the run.
void on_crash(int signal);
// Ends the run as this signal would.
void die_of(int signal);

}  // namespace offtrace::harness::php::protocol

// Calls the definition of a function that this library's own hides.
#define CALL_HIDDEN(function, ...)                                                                 \
  [&] {                                                                                            \
    static const auto hidden = reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function)); \
    return hidden(__VA_ARGS__);                                                                    \
  }()
