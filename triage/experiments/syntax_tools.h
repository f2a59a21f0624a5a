// The reducer's tools for reading and editing a tree, with which diagnosis makes its variants.
#pragma once

#include "reducers/names.h"
#include "reducers/outline.h"
#include "reducers/rewrite.h"

namespace offtrace::triage {

namespace build = syntax::build;
using reducers::Edit;
using reducers::Outline;
using reducers::Rewrite;
using reducers::Site;
using syntax::Flag;
using syntax::Kind;
using syntax::Node;
using syntax::Operator;

using reducers::callee_of;
using reducers::is_call;
using reducers::is_function;
using reducers::is_literal;
using reducers::is_statement;
using reducers::key_of;
using reducers::removing;
using reducers::replacing;

}  // namespace offtrace::triage
