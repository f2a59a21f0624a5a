#include "fuzz/campaign/models.h"

#include <algorithm>

#include "fuzz/tuning.h"

namespace offtrace::fuzz {

Models::Models(Aim aim)
    : aim_(std::move(aim)), most_arrivals_(tuning::kSignalsForAim / (1 + aim_.blocks.size())) {}

void Models::note(const harness::Observed& observed, const Ingredients& ingredients) {
  Model model;
  const auto arrive_at = [&](std::int64_t key) {
    if (!model) model = std::make_shared<Ingredients>(ingredients);
    places_[key].model = model;
    return ++places_[key].arrivals;
  };
  for (const harness::Block block : observed.blocks) {
    if (std::ranges::binary_search(aim_.blocks, block) && arrive_at(block) > most_arrivals_)
      std::erase(aim_.blocks, block);
  }
  for (std::int64_t index = 0; index < std::ssize(aim_.opcodes); ++index) {
    if (observed.opcodes.contains(aim_.opcodes[index])) arrive_at(-1 - index);
  }
}

// Siblings count too, or a place that one program reached by a fluke would take them all.
Models::Model Models::draw(support::Random& random) {
  constexpr std::size_t kPrecision = 1U << 30;
  std::vector<std::size_t> weights;
  weights.reserve(places_.size());
  for (const auto& [key, place] : places_)
    weights.push_back(kPrecision / (place.arrivals + place.siblings));
  if (weights.empty()) return nullptr;
  Place& chosen =
      std::next(places_.begin(), static_cast<std::ptrdiff_t>(random.weighted(weights)))->second;
  ++chosen.siblings;
  return chosen.model;
}

}  // namespace offtrace::fuzz
