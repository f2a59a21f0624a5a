// What php-src's run-tests.php gives every test, and plain `php -n` does not.
#pragma once

#include <string>

#include "harness/model/subject.h"

namespace offtrace::harness::php {

Ini runner_settings();
// Those of opcache, apart from its thresholds, which it puts at 1.
Ini runner_opcache_settings();
// Those that the subject does not set itself. `ini` is all that this run gets.
Environment runner_environment(const Subject& subject, const std::string& binary, const Ini& ini);

}  // namespace offtrace::harness::php
