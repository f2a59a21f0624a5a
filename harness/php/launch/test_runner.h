// What php-src's run-tests.php gives every test, and plain `php -n` does not.
#pragma once

#include <filesystem>

#include "harness/model/subject.h"

namespace offtrace::harness::php {

Ini runner_settings();
// Those of opcache, apart from its thresholds, which it puts at 1.
Ini runner_opcache_settings();
// What goes over offtrace's environment and the subject's. An empty one is to be unset, as
// proc_open() has it. `ini` is all that this run gets.
Environment runner_environment(const Subject& subject, const Environment& binaries,
                               bool has_sanitizer, const Ini& ini);
// The part of that which names this php and the others of its build.
Environment binaries_for_tests(const std::filesystem::path& binary);

}  // namespace offtrace::harness::php
