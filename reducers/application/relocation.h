// Lets the copy of a source run as the original does, and include the copies of the others.
#pragma once

#include <map>
#include <string>

#include "reducers/outline.h"
#include "reducers/rewrite.h"

namespace offtrace::reducers {

// As PHP source: a function of this name that leads from the path in an include to the copy of that
// file, and leaves any other path as it is. `copies` has the path of each copy by its original's.
std::string locator_function(std::string_view name,
                             const std::map<std::string, std::string>& copies);

// Has the source say that it lies at `path`, and pass each of its includes through `locator`.
void relocate(const std::string& path, std::string_view locator, const Outline& outline,
              Rewrite& rewrite);

// Whether it is __DIR__ or the like. `name` is in lower case.
bool is_magic(const Node& node, std::string_view name);

}  // namespace offtrace::reducers
