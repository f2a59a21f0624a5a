// The parts of the library that LD_PRELOAD puts into a stock php binary. preload.cpp joins them.
//
// They use nothing of the C++ runtime, which php may not have or may have its own copy of.
#pragma once

#include <dlfcn.h>

#include "harness/php/fork_protocol.h"

namespace offtrace::harness::php::protocol {

// The run that has started, or null while php starts up.
Brief* running_brief();

PathText in_control_folder(const char* name);

// Turns this process into a fork server. Returns only in a child, which has been given a run.
void serve(const Brief& brief);

// Changes this process's own copy of php's code, as kPatchFile says. Returns false if the file
// cannot be read, or the code cannot be written.
bool apply_patches();

}  // namespace offtrace::harness::php::protocol

// Calls the definition of a function that this library's own hides.
#define CALL_HIDDEN(function, ...)                                                                 \
  [&] {                                                                                            \
    static const auto hidden = reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function)); \
    return hidden(__VA_ARGS__);                                                                    \
  }()
