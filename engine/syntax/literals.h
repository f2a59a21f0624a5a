// The values of number literals, whose nodes keep their spelling.
#pragma once

#include <cstdint>

#include "engine/syntax/ast.h"

namespace offtrace::syntax {

std::int64_t integer_value(const Node& integer);
double float_value(const Node& number);

}  // namespace offtrace::syntax
