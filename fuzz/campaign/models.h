// Brings a campaign back to the places that --focus names.
//
// For each block and opcode of the aim, it keeps the ingredients of the last program that got
// there. A sibling is a new program that leans toward those ingredients, and so is likely to get
// there too, with other operands. The places that have had the fewest programs get the most.
#pragma once

#include <map>
#include <memory>

#include "fuzz/campaign/aim.h"
#include "fuzz/generator/generator.h"
#include "support/random.h"

namespace offtrace::fuzz {

class Models {
 public:
  using Model = std::shared_ptr<const Ingredients>;

  explicit Models(Aim aim);

  // The blocks that have yet to prove common. Each costs a signal in every run that reaches it.
  const harness::Blocks& watched() const { return aim_.blocks; }
  bool watches_opcodes() const { return !aim_.opcodes.empty(); }

  void note(const harness::Observed& observed, const Ingredients& ingredients);
  // Null until a program has reached the aim.
  Model draw(support::Random& random);

 private:
  struct Place {
    Model model;
    std::size_t arrivals = 0;
    std::size_t siblings = 0;
  };

  Aim aim_;
  std::size_t most_arrivals_;
  std::map<std::int64_t, Place> places_;  // a block by its number, and opcodes from -1 down
};

}  // namespace offtrace::fuzz
