// Tells a php from the other programs that a run executes.
#pragma once

#include <filesystem>
#include <optional>

#include "harness/php/containment/caller.h"

namespace offtrace::harness::php {

// The php binary that executing this file loads: itself, or the interpreter on its first line.
std::optional<std::filesystem::path> php_started_by(const std::filesystem::path& file,
                                                    const View& view);

}  // namespace offtrace::harness::php
