#include "fuzz/campaign/coverage.h"

#include <algorithm>

#include "fuzz/tuning.h"

namespace offtrace::fuzz {

Observed observe(const harness::TargetProfile& profile, const harness::Judgement& judgement) {
  Observed observed;
  for (const harness::Run& run : judgement.runs) {
    profile.observe(run.outcome, observed);
    observed.blocks.insert(observed.blocks.end(), run.outcome.blocks.begin(),
                           run.outcome.blocks.end());
  }
  for (std::vector<std::uint32_t>* numbers : {&observed.features, &observed.blocks}) {
    std::ranges::sort(*numbers);
    numbers->erase(std::unique(numbers->begin(), numbers->end()), numbers->end());
  }
  return observed;
}

std::size_t Coverage::add(const Observed& observed) {
  const std::size_t before = features.size();
  features.insert(observed.features.begin(), observed.features.end());
  for (const std::string_view opcode : observed.opcodes) {
    if (!opcodes.contains(opcode)) opcodes.emplace(opcode);
  }
  return features.size() - before;
}

double Rarity::add(const Observed& observed) {
  double rarity = 0;
  for (const std::uint32_t feature : observed.features) rarity += 1.0 / ++features_[feature];
  for (const std::string_view opcode : observed.opcodes) {
    auto counted = opcodes_.find(opcode);
    if (counted == opcodes_.end()) counted = opcodes_.emplace(opcode, 0).first;
    rarity += tuning::kWeightOfOpcode / ++counted->second;
  }
  return rarity;
}

}  // namespace offtrace::fuzz
