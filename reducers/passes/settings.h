// The settings of a reproducer: its configuration's, and those in its first-line comment.
#pragma once

#include "reducers/reproducer.h"

namespace offtrace::reducers {

// The program must parse.
diff::Ini settings_in_comment(const std::string& source);
void set_settings_in_comment(diff::Program& program, const diff::Ini& settings);

// The same reproducer with only what it takes to get into its mode.
Reproducer at_defaults(Reproducer reproducer);

// These switch opcache and the JIT on. Some version or other needs each, so they always stay.
bool is_switch(const std::string& key);

// `opcache.jit=1254` becomes `opcache.jit=tracing`.
void name_jit_mode(diff::Configuration& configuration);

}  // namespace offtrace::reducers
