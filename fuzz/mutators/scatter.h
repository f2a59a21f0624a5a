// Spreads a program over files and requests, as an application is. A compiler then knows less of
// its classes and functions, and what it has learnt can go stale.
#pragma once

#include "engine/syntax/ast.h"
#include "harness/model/subject.h"
#include "support/random.h"

namespace offtrace::fuzz {

harness::Subject scatter(syntax::Node program, support::Random& random);

}  // namespace offtrace::fuzz
