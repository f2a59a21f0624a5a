// Reads back what a run left in a cell.
#pragma once

#include "harness/outcome.h"
#include "harness/php/containment/caller.h"

namespace offtrace::harness::php {

// Adds what is now at `path`, and under it, unless that is what was there before. Without a layer,
// nothing was.
void note_written(const View& view, const std::filesystem::path& path, bool has_layer,
                  WrittenFiles& files);

}  // namespace offtrace::harness::php
