// Makes numbers and trip counts small and round, and strings short.
#include <algorithm>
#include <array>

#include "engine/syntax/literals.h"
#include "reducers/passes/loops.h"
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

// The least trip count that works would sit on one version's threshold, and fail on the next.
constexpr std::array<std::int64_t, 14> kTripCounts = {
    2, 3, 4, 5, 10, 20, 50, 100, 200, 500, 1000, 10'000, 100'000, 1'000'000};
constexpr std::array<std::int64_t, 3> kPlainNumbers = {0, 1, 2};

// A longer string may need both of its ends, and so loses pieces of its middle too.
constexpr std::size_t kShortString = 8;
constexpr std::size_t kMostPieces = 64;

bool is_loop_bound(const Site& site) {
  return site.statement != nullptr && bound_of(site.statement->node) == &site.node;
}

void propose_numbers(const Site& site, Edits& edits) {
  if (!is_loop_bound(site)) {
    for (const std::int64_t plain : kPlainNumbers)
      edits.push_back(replacing(site.node, build::integer(plain)));
    return;
  }
  // Downwards, one step for each success: most of the counts below a failure fail too.
  const auto* above =
      std::lower_bound(kTripCounts.begin(), kTripCounts.end(), syntax::integer_value(site.node));
  for (int tried = 0; above != kTripCounts.begin() && tried < 2; ++tried) {
    edits.push_back(replacing(site.node, build::integer(*--above)));
  }
}

void propose_shorter(const Node& node, Edits& edits) {
  const std::string& text = node.text;
  const auto keeping = [&](std::size_t start, std::size_t length) {
    edits.emplace_back(
        [&, start, length](Rewrite& rewrite) { rewrite.rename(node, text.substr(start, length)); });
  };
  if (text.empty()) return;
  keeping(0, 0);
  for (std::size_t cut = text.size() / 2; cut > 0; cut /= 2) {
    keeping(0, text.size() - cut);
    keeping(cut, text.size());
  }
  if (text.size() <= kShortString) return;
  for (std::size_t length = text.size() / 3; length > 0 && text.size() / length <= kMostPieces;
       length /= 2) {
    for (std::size_t start = length; start + length < text.size(); start += length) {
      edits.emplace_back([&, start, length](Rewrite& rewrite) {
        rewrite.rename(node, std::string(text).erase(start, length));
      });
    }
  }
}

void propose_literals_for(const Site& site, Edits& edits) {
  switch (site.node.kind) {
    case Kind::Integer:
    case Kind::Constant: return propose_numbers(site, edits);
    case Kind::Float:
      for (const double plain : {0.5, 1.0})
        edits.push_back(replacing(site.node, build::floating(plain)));
      return propose_numbers(site, edits);
    case Kind::String:
    case Kind::InlineHtml:
    case Kind::HaltCompiler: return propose_shorter(site.node, edits);
    default: return;
  }
}

}  // namespace

bool shrink_literals(Search& search) {
  return search.shrink([](const Outline& outline) {
    Edits edits;
    for (const Site& site : outline) propose_literals_for(site, edits);
    return edits;
  });
}

}  // namespace offtrace::reducers
