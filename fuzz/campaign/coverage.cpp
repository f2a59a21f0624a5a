#include "fuzz/campaign/coverage.h"

#include <algorithm>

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

}  // namespace offtrace::fuzz
