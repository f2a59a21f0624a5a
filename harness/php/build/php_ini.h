// What the user's own `php` gets from its php.ini files, which `php -n` does not.
#pragma once

#include <filesystem>

#include "harness/php/build/build.h"

namespace offtrace::harness::php {

// As -d would give them, with the extensions, less what only repeats a default. `file` is that of
// `php -c`, or empty. Throws support::Error.
Ini read_php_ini(const Build& build, const std::filesystem::path& file);

}  // namespace offtrace::harness::php
