#include "fuzz/campaign/block_watch.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "fuzz/tuning.h"

namespace offtrace::fuzz {

BlockWatch::BlockWatch(BlockCoverage coverage, const Aim& aim, bool guides)
    : coverage_(std::move(coverage)),
      aim_(aim),
      guides_(guides),
      programs_(coverage_.reached.size()) {
  harness::Blocks blocks;
  for (harness::Block block = 0; block < programs_.size(); ++block) {
    if (is_wanted(block)) blocks.push_back(block);
  }
  wanted_ = std::make_shared<harness::Blocks>(std::move(blocks));
}

bool BlockWatch::is_wanted(harness::Block block) const {
  if (!guides_) return !coverage_.reached[block];
  return !coverage_.in_corpus[block] ||
         programs_[block] <
             (aim_.has(block) ? tuning::kProgramsWhileRareInAim : tuning::kProgramsWhileRare);
}

std::shared_ptr<const harness::Blocks> BlockWatch::wanted() {
  if (spent_.empty()) return wanted_;
  // Other jobs may be using the old list.
  auto rest = std::make_shared<harness::Blocks>();
  rest->reserve(wanted_->size());
  std::ranges::sort(spent_);
  std::ranges::set_difference(*wanted_, std::exchange(spent_, {}), std::back_inserter(*rest));
  return wanted_ = std::move(rest);
}

BlockWatch::Shown BlockWatch::count(const harness::Blocks& reached) {
  Shown shown;
  for (const harness::Block block : reached) {
    ++programs_[block];
    const auto add_to = [&](News& news) {
      news.first_reached += coverage_.reached[block] ? 0 : 1;
      news.lacking_in_corpus += coverage_.in_corpus[block] ? 0 : 1;
      news.rarity += 1.0 / programs_[block];
    };
    add_to(shown.anywhere);
    if (aim_.has(block)) add_to(shown.in_aim);
    coverage_.reached[block] = true;
    if (!is_wanted(block)) spent_.push_back(block);
  }
  return shown;
}

void BlockWatch::add_to_corpus(const harness::Blocks& reached) {
  for (const harness::Block block : reached) coverage_.in_corpus[block] = true;
}

}  // namespace offtrace::fuzz
