// A setting's value as php.ini spells it, which `php -d` takes too.
#pragma once

#include <string>
#include <string_view>

namespace offtrace::harness::php {

// In quotes, unless it needs none.
std::string as_ini_value(std::string_view value);

// The reverse.
std::string from_ini_value(std::string_view text);

}  // namespace offtrace::harness::php
