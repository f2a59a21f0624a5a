// The stack that C++ itself runs on.
#pragma once

#include <cstddef>

namespace offtrace::support {

// Lets the main thread's stack grow to this size, as far as the system allows.
void allow_stack_of(std::size_t bytes);
bool is_stack_nearly_full();

}  // namespace offtrace::support
