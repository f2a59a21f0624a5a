// Keeps breakpoints on the blocks that a campaign can still learn from, and counts their hits.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "fuzz/campaign/aim.h"
#include "fuzz/campaign/block_coverage.h"

namespace offtrace::fuzz {

class BlockWatch {
 public:
  // What one program has shown, of some of the blocks.
  struct News {
    std::size_t first_reached = 0;
    std::size_t lacking_in_corpus = 0;
    double rarity = 0;  // see Rarity
  };
  struct Shown {
    News anywhere;
    News in_aim;
  };

  // Without guidance, a block that has been reached has nothing more to say.
  BlockWatch(BlockCoverage coverage, const Aim& aim, bool guides);

  const BlockCoverage& coverage() const { return coverage_; }
  std::shared_ptr<const harness::Blocks> wanted();

  Shown count(const harness::Blocks& reached);
  void add_to_corpus(const harness::Blocks& reached);

 private:
  bool is_wanted(harness::Block block) const;

  BlockCoverage coverage_;
  const Aim& aim_;
  bool guides_;
  std::vector<std::uint32_t> programs_;  // by block: how many have reached it in this run
  std::shared_ptr<const harness::Blocks> wanted_;
  harness::Blocks spent_;  // those of `wanted_` that no longer are
};

}  // namespace offtrace::fuzz
