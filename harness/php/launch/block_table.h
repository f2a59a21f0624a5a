// The breakpoints on the compiler's blocks, in a file that offtrace and php both have mapped.
#pragma once

#include <span>

#include "harness/model/outcome.h"
#include "harness/php/control_folder.h"
#include "harness/php/preload/fork_protocol.h"
#include "support/mapped_file.h"

namespace offtrace::harness::php {

// Between runs every block counts as reached, so that only those that a run asks for are set.
class BlockTable {
 public:
  BlockTable(const ControlFolder& control, std::span<const protocol::Patch> breakpoints);

  void ask_for(std::span<const Block> blocks);
  [[nodiscard]] std::size_t count_reached(std::span<const Block> blocks) const;
  // Returns those that have been reached since.
  Blocks collect(std::span<const Block> blocks);

 private:
  support::MappedFile file_;
  std::span<protocol::Patch> entries_;
};

}  // namespace offtrace::harness::php
