// Deletes the items of lists: elements, arguments, match arms, the parts of a string and the like.
#include <algorithm>
#include <bit>

#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

// How many items must stay, or nothing if the list is another pass's business.
std::optional<std::size_t> least_items(const Site& list) {
  switch (list.node.kind) {
    case Kind::Array: return list.role == Role::Written ? 1 : 0;
    case Kind::Exit: return 0;
    case Kind::Interpolation:
    case Kind::ShellCommand:
    case Kind::Isset:
    case Kind::Echo:
    case Kind::Global:
    case Kind::Static:
    case Kind::Unset:
    case Kind::Const:
    case Kind::Use: return 1;
    case Kind::List: break;
    default: return std::nullopt;
  }
  const Node& owner = list.parent->node;
  if (is_call(owner) || owner.is(Kind::Attribute)) return 0;
  switch (owner.kind) {
    case Kind::Closure: return list.index == 3 ? std::optional<std::size_t>(0) : std::nullopt;
    case Kind::ClassLike: return list.index == 1 ? std::optional<std::size_t>(0) : std::nullopt;
    // A `for` keeps its three clauses: without one it is harder to read, and seldom ends.
    case Kind::For:
    case Kind::Match:
    case Kind::MatchArm:
    case Kind::Catch:
    case Kind::Declare:
    case Kind::Properties:
    case Kind::ClassConstants:
    case Kind::TraitUse: return 1;
    default: return std::nullopt;
  }
}

void propose_runs(const Node& list, std::size_t least, Edits& edits) {
  const std::size_t count = list.children.size();
  for (std::size_t length = std::bit_ceil(count); length > 0; length /= 2) {
    for (std::size_t end = count; end > 0;) {
      const std::size_t start = end - std::min(end, length);
      if (count - (end - start) >= least) {
        edits.emplace_back([&list, start, end](Rewrite& rewrite) {
          for (std::size_t index = start; index < end; ++index) rewrite.remove(list[index]);
        });
      }
      end = start;
    }
  }
}

// `[0 => $a]` becomes `[$a]`.
void propose_without_keys(const Node& array, Edits& edits) {
  edits.emplace_back([&](Rewrite& rewrite) {
    for (const Node& element : array.children) {
      if (element.is(Kind::Pair)) rewrite.replace(element, element[1]);
    }
  });
}

}  // namespace

bool delete_items(Search& search) {
  return search.shrink([](const Outline& outline) {
    Edits edits;
    for (const Site& site : outline) {
      if (const auto least = least_items(site)) propose_runs(site.node, *least, edits);
      if (site.is(Kind::Array)) propose_without_keys(site.node, edits);
    }
    return edits;
  });
}

}  // namespace offtrace::reducers
