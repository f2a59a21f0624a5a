// Gives a program a server's life: it is spread over files and requests, a file is replaced between
// two of them, opcache is reset or preloads, and signals interrupt it. A compiler then knows less
// of its classes and functions, and what it has learnt can go stale.
//
// All of it is in the program's own text, so the reducer and a .phpt test need to know of none.
#pragma once

#include "engine/syntax/ast.h"
#include "fuzz/generator/profile.h"
#include "harness/model/subject.h"
#include "support/random.h"

namespace offtrace::fuzz {

harness::Subject scatter(syntax::Node program, const Profile& profile, support::Random& random);

}  // namespace offtrace::fuzz
