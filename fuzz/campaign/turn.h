// A program's place in a campaign.
#pragma once

#include <cstdint>

namespace offtrace::fuzz {

struct Turn {
  std::uint64_t seed = 0;      // of the program
  std::uint64_t stream = 0;    // names random numbers that no other seed or shard has
  std::uint64_t number = 0;    // counts the turns of this seed and shard
  std::uint64_t campaign = 0;  // the seed that all shards share
  std::uint64_t position = 0;  // counts the turns of them all
};

}  // namespace offtrace::fuzz
