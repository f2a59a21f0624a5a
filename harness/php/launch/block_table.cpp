#include "harness/php/launch/block_table.h"

#include <algorithm>
#include <utility>

namespace offtrace::harness::php {

BlockTable::BlockTable(const ControlFolder& control, std::span<const protocol::Patch> breakpoints)
    : file_(control.put(
          file_of(protocol::Breakpoints::OnBlocks),
          {reinterpret_cast<const char*>(breakpoints.data()), breakpoints.size_bytes()})),
      entries_(static_cast<protocol::Patch*>(file_.data()), breakpoints.size()) {
  for (protocol::Patch& entry : entries_) entry.reached = 1;
}

void BlockTable::ask_for(std::span<const Block> blocks) {
  for (const Block block : blocks) entries_[block].reached = 0;
}

std::size_t BlockTable::count_reached(std::span<const Block> blocks) const {
  return std::ranges::count_if(blocks, [&](Block block) { return entries_[block].reached != 0; });
}

Blocks BlockTable::collect(std::span<const Block> blocks) {
  Blocks reached;
  for (const Block block : blocks) {
    if (std::exchange(entries_[block].reached, 1) != 0) reached.push_back(block);
  }
  return reached;
}

}  // namespace offtrace::harness::php
