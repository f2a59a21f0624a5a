#include "harness/php/launch/block_table.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace offtrace::harness::php {

BlockTable::BlockTable(ControlFolder& control, std::span<const protocol::Patch> breakpoints)
    : brief_(control.brief()),
      file_(control.put(
          file_of(protocol::Breakpoints::OnBlocks),
          {reinterpret_cast<const char*>(breakpoints.data()), breakpoints.size_bytes()})),
      entries_(static_cast<protocol::Patch*>(file_.data()), breakpoints.size()) {
  for (protocol::Patch& entry : entries_) entry.reached = 1;
}

void BlockTable::ask_for(std::span<const Block> blocks) {
  if (blocks.empty() || std::ranges::equal(blocks, asked_)) return;
  Blocks more;
  std::ranges::set_difference(blocks, asked_, std::back_inserter(more));
  for (const Block block : more) entries_[block].reached = 0;
  brief_.table_version += more.empty() ? 0 : 1;
  asked_.assign(blocks.begin(), blocks.end());
}

std::size_t BlockTable::count_reached() const {
  return std::ranges::count_if(asked_, [&](Block block) { return entries_[block].reached != 0; });
}

Blocks BlockTable::collect() {
  if (!std::exchange(brief_.has_hit_breakpoint, false)) return {};
  const auto first = std::stable_partition(
      asked_.begin(), asked_.end(), [&](Block block) { return entries_[block].reached == 0; });
  Blocks blocks(first, asked_.end());
  asked_.erase(first, asked_.end());
  return blocks;
}

}  // namespace offtrace::harness::php
