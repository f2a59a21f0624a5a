// Which settings a reproducer could do without.
#pragma once

#include "reducers/reproducer.h"

namespace offtrace::reducers {

// The same configuration with only what it takes to get into its mode.
diff::Configuration at_defaults(const diff::Configuration& configuration);

}  // namespace offtrace::reducers
