// Turns a subject into php's command line, and into a Brief for the library inside php.
//
// A fork server is started once for many subjects. So its command line has only what php reads at
// start-up, and the rest, such as the script and its arguments, reaches each child in the Brief.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/subject.h"
#include "harness/php/control_folder.h"
#include "harness/php/web/web_server.h"
#include "support/process.h"

namespace offtrace::harness::php {

// A debug build heeds this variable. At 1, a release build that offtrace runs reports leaks too.
inline constexpr const char* kPrintLeaks = "ZEND_ALLOC_PRINT_LEAKS";

struct LaunchOptions {
  std::vector<std::string> command;  // any wrapper, then the binary
  Sapi sapi = Sapi::Cli;
  bool reads_php_ini = false;  // only to learn what is in it: all other runs are of `php -n`
  Environment environment;
  Containment containment = Containment::Supervised;
  bool limit_address_space = false;  // sanitizers and valgrind reserve terabytes
  std::optional<std::filesystem::path> preload_library;  // none if php does not load it
  bool is_emulated = false;  // by qemu, which the command may be a script that starts
  int slowness = 1;          // see TargetInfo
  bool has_sanitizer = false;
  bool is_debug_build = false;
  bool forks = false;
  // A server's child can take another script's name, so that one server does for them all.
  bool renames = false;
  protocol::Pins pins;
  std::filesystem::path php;  // the binary itself, also behind a script, once that is known
  Ini defaults;               // of opcache's settings, once they are known
  Environment test_binaries;  // see binaries_for_tests()
  support::Seconds start_up_patience{10};
};

// Returns the command for a process or a server, and fills in the part of the Brief that says what
// to run. Throws support::Error if that does not fit.
support::Command invoke(const LaunchOptions& options, ControlFolder& control,
                        const Subject& subject, const Ini& ini, bool for_server);

// Moves into the Brief the settings that a server's child may get late, and returns the others.
Ini brief_late_settings(protocol::Brief& brief, Ini ini, bool may_be_late);

// `switchboard` may be null.
void brief_hosts(protocol::Brief& brief, const Switchboard* switchboard);

// Fills in the part of the Brief that has the program's children run with the same opcache. Without
// settings, they are only followed.
void brief_children(const LaunchOptions& options, ControlFolder& control, const Subject& subject,
                    const Ini& ini);

}  // namespace offtrace::harness::php
