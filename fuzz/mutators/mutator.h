// Changes a program at random, on its syntax tree. The program can be anybody's.
#pragma once

#include <cstdint>

#include "engine/syntax/ast.h"
#include "fuzz/generator/profile.h"
#include "support/random.h"

namespace offtrace::fuzz {

struct Mutation {
  syntax::Node& program;      // a File
  const syntax::Node& donor;  // another, to take code from
  support::Random& random;
  const Profile& profile;
};

// Function, which has a file of the same name, and weight. Each returns whether it found something
// to change, and leaves loop counters alone, so that a program that ended still does.
#define OFFTRACE_MUTATORS(X) \
  X(change_operator, 20)     \
  X(change_constant, 20)     \
  X(change_variable, 12)     \
  X(change_type, 14)         \
  X(insert_statement, 20)    \
  X(insert_wild_code, 60)    \
  X(repeat_statement, 8)     \
  X(move_statement, 10)      \
  X(remove_statement, 10)    \
  X(splice_statement, 18)

#define ROW(mutator, weight) bool mutator(const Mutation& mutation);
OFFTRACE_MUTATORS(ROW)
#undef ROW

// Applies a few of the above. The same seed gives the same result.
void mutate(syntax::Node& program, const syntax::Node& donor, const Profile& profile,
            std::uint64_t seed);

// Has the donor's top-level code follow the program's, and work on some of its variables. Declines
// programs with namespaces or `declare`.
bool fuse(syntax::Node& program, syntax::Node donor, std::uint64_t seed);

// Runs the program's top-level code many times over, and changes some of its literals once it is
// hot. Declines a program with no such code, or with several namespaces.
bool make_hot(syntax::Node& program, std::uint64_t seed, bool is_brief = false);

}  // namespace offtrace::fuzz
