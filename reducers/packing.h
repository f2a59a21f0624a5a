// A program of several files as one text, so that every pass works across them.
//
// Each other file is a statement `declare(file='small.1.inc') { ... }` at the end of the script.
#pragma once

#include <memory>

#include "reducers/outline.h"
#include "reducers/predicate.h"

namespace offtrace::reducers {

// Files that do not parse stay as they are.
harness::Subject packed(harness::Subject subject);
harness::Subject unpacked(harness::Subject subject);

// The name of the file that this statement stands for, or null.
const std::string* packed_file(const Node& statement);

// The same test, for candidates that are packed.
std::unique_ptr<Predicate> for_packed(Predicate& predicate);

// Of the script and the other files together.
std::size_t count_tokens(const harness::Subject& subject);

}  // namespace offtrace::reducers
