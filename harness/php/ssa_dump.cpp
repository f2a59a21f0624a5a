#include "harness/php/ssa_dump.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "support/text.h"

namespace offtrace::harness::php {
namespace {

using support::contains;

// A word of the dump, and the types that it stands for.
constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kTypeWords = {{
    {"any", "null false true int float string array object resource"},
    {"undef", "null"},
    {"null", "null"},
    {"bool", "false true"},
    {"false", "false"},
    {"true", "true"},
    {"long", "int"},
    {"double", "float"},
    {"string", "string"},
    {"array", "array"},
    {"object", "object"},
    {"resource", "resource"},
}};

// Removes the first part that lies between the two marks, and returns it.
std::string take_between(std::string& text, std::string_view opening, std::string_view closing) {
  const std::size_t start = text.find(opening);
  if (start == std::string::npos) return {};
  const std::size_t first = start + opening.size();
  std::string part = text.substr(first, text.find(closing, first) - first);
  text.erase(first, part.size());
  return part;
}

// A reference may hold anything.
Belief::Types types_in(std::string_view text) {
  if (contains(text, "ref")) text = "any";
  Belief::Types types;
  for (const auto& [word, names] : kTypeWords) {
    if (!contains(text, word)) continue;
    for (const std::string_view name : support::split(names, ' ')) types.emplace(name);
  }
  return types;
}

// Such as "[null, packed array [long] of [long, double], object (A)] RANGE[0..++]". A bound that is
// no number is the furthest that there is.
Belief belief_in(std::string text) {
  Belief belief;
  const std::string range = take_between(text, "RANGE[", "]");
  if (const std::size_t dots = range.find(".."); dots != std::string::npos) {
    std::from_chars(range.data(), range.data() + dots, belief.least);
    std::from_chars(range.data() + dots + 2, range.data() + range.size(), belief.most);
  }
  take_between(text, "object (", ")");
  take_between(text, "array [", "]");
  const std::string elements = take_between(text, " of [", "]");
  belief.types = types_in(text);
  // Of an array that may be anything, the dump says no more.
  belief.of_elements = types_in(contains(text, "any") || contains(text, "ref") ? "any" : elements);
  return belief;
}

}  // namespace

// The lines that matter are such as "0026 #50.T32 [long] RANGE[0..7] = ASSIGN #13.CV13($name) ...".
Beliefs read_ssa_dump(std::string_view dump) {
  constexpr std::string_view kAssign = " = ASSIGN #";
  Beliefs beliefs;
  for (std::size_t at = 0; (at = dump.find(kAssign, at)) != std::string_view::npos; ++at) {
    const std::size_t start = dump.rfind('\n', at) + 1;
    const std::string_view result = dump.substr(start, at - start);
    std::string target(dump.substr(at, dump.find(' ', at + kAssign.size()) - at));
    const std::string name = take_between(target, "($", ")");
    if (!name.empty() && contains(result, "["))
      beliefs[name] = belief_in(std::string(result.substr(result.find('['))));
  }
  return beliefs;
}

}  // namespace offtrace::harness::php
