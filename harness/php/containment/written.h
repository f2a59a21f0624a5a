// Reads back what a run left in a sandbox.
#pragma once

#include "harness/model/outcome.h"
#include "harness/php/containment/ledger.h"

namespace offtrace::harness::php {

// What became of the file that was at a path before the run.
enum class Original : std::uint8_t {
  None,  // the folder was empty
  UnderLayer,
  Lost,  // the run has changed the real one
};

// Adds what is now at `path`, and under it, unless that is what was there before.
void note_written(const View& view, const std::filesystem::path& path, const Touch& touch,
                  Original original, WrittenFiles& files);

}  // namespace offtrace::harness::php
