// Statements for a mutator to put into a program of which only the variables' names are known.
#include <algorithm>

#include "fuzz/generator/generator.h"
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

Type guess_type(const std::string& variable_name) {
  const std::string_view stem =
      std::string_view(variable_name).substr(0, variable_name.find_first_of("0123456789"));
  const auto* found = std::ranges::find(kStems, stem);
  if (found == std::end(kStems) || stem.size() == variable_name.size()) return Type::Any;
  return static_cast<Type>(found - std::begin(kStems));
}

}  // namespace

Nodes generate_statements(std::uint64_t seed, const std::vector<std::string>& readable,
                          const std::vector<std::string>& writable) {
  // Only features that need no declarations.
  Profile profile;
  for (const Feature feature :
       {Feature::Floats, Feature::Extremes, Feature::Effects, Feature::Builtins, Feature::Switches,
        Feature::Exceptions, Feature::Finally, Feature::References, Feature::Coercions,
        Feature::Juggling}) {
    profile.chances[static_cast<std::size_t>(feature)] = 30;
  }
  Context context(seed, profile);
  context.skip_names(100 + static_cast<int>(seed % 900));
  context.scope = {.room = 2, .budget = 60};
  for (const std::string& each : readable) {
    const Type type = guess_type(each);
    if (!kScalars.has(type) && type != Type::Index && type != Type::Any) continue;
    const bool may_write = std::ranges::find(writable, each) != writable.end();
    context.scope.variables.push_back(
        {.node = variable(each),
         .type = type,
         .writable = may_write && type != Type::Any && !fitting(Type::Tiny).has(type),
         .range = type == Type::Tiny ? kClockRange : 0});
  }
  Nodes out;
  context.add_statement(out);
  return out;
}

}  // namespace offtrace::fuzz
