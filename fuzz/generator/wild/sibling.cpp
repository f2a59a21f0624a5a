// Weighs the features and the wild forms for a program that is to be like another.
#include "fuzz/generator/generator.h"
#include "fuzz/generator/wild/grammar.h"

namespace offtrace::fuzz {

Profile leaning_toward(const Ingredients& model, Profile profile) {
  constexpr int kRarityOfOtherFeature = 4;
  constexpr int kAdvantageOfForm = 100;
  for (std::size_t feature = 0; feature < kFeatures.size(); ++feature) {
    int& chance = profile.chances[feature];
    chance = model.features[feature] ? 100 : chance / kRarityOfOtherFeature;
  }
  // It would set all the other features aside.
  constexpr auto kAllWild = static_cast<std::size_t>(Feature::AllWild);
  if (!model.features[kAllWild]) profile.chances[kAllWild] = 0;
  std::vector<int> weights(wild::grammar().forms.size(), 100);
  for (const std::size_t form : model.forms) weights[form] *= kAdvantageOfForm;
  profile.form_weights = std::make_shared<std::vector<int>>(std::move(weights));
  return profile;
}

}  // namespace offtrace::fuzz
