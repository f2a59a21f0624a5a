// Finds a bug's cures, by blocking the compiler's edges one at a time.
#pragma once

#include <functional>

#include "reducers/cures/cures.h"
#include "reducers/cures/survey.h"

namespace offtrace::reducers {

// Takes a few thousand runs. There are none for a program that is wrong only now and then.
// `on_progress` may throw.
Cures find_cures(diff::Target& target, const Specimen& specimen, const Survey& survey,
                 const std::function<void()>& on_progress);

// Those of `edges` that cure the specimen, or none if they are fewer than `least`.
diff::Edges cures_among(const diff::Edges& edges, std::size_t least, diff::Target& target,
                        const Specimen& specimen);

}  // namespace offtrace::reducers
