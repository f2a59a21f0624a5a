// The breakpoints on blocks, in a file that offtrace and php both have mapped.
//
// A child of the fork server sets them once and serves many runs, so a run that reaches none of
// them costs nothing. One that was not asked to watch may set some off too, and those are set
// again.
#pragma once

#include <span>

#include "harness/model/outcome.h"
#include "harness/php/control_folder.h"
#include "harness/php/preload/fork_protocol.h"
#include "support/mapped_file.h"

namespace offtrace::harness::php {

class BlockTable {
 public:
  BlockTable(ControlFolder& control, std::span<const protocol::Patch> breakpoints);

  void ask_for(std::span<const Block> blocks);  // sorted
  [[nodiscard]] std::size_t count_reached() const;
  // Those that have been reached. They are watched no more, unless they are asked for again.
  Blocks collect();

 private:
  protocol::Brief& brief_;
  support::MappedFile file_;
  std::span<protocol::Patch> entries_;
  Blocks asked_;
};

}  // namespace offtrace::harness::php
