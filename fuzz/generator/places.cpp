// Finds a variable, element or property of a wanted type among what is in scope.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

// Paths nest through their keys, as in $a[$a[$i & 3] & 3], but not for ever.
constexpr int kMostPathDepth = 5;

bool allows(const Place& place, Use use) {
  switch (use) {
    case Use::Read: return true;
    case Use::Write: return place.writable;
    case Use::Update: return place.writable && !place.optional;
    case Use::Reference:
      return place.writable && !place.optional && place.referable && !place.pinned;
    case Use::Remove: return place.writable && place.optional;
  }
  return false;
}

// One way to reach a place: a variable, perhaps a property of it, and then some keys.
struct Path {
  const Place* base = nullptr;
  const Property* member = nullptr;
  int keys = 0;
};

// Draws one of the paths that it is offered, by weight, without storing them.
class Search {
 public:
  Search(Context& context, Types types, Use use) : context_(context), types_(types), use_(use) {}

  void offer(const Path& path, const Place& place, int weight) {
    if (!types_.has(place.type) || !allows(place, use_)) return;
    total_ += weight;
    if (static_cast<int>(context_.random.below(total_)) < weight) chosen_ = path;
  }

  void offer_elements(Path path, const Place& array, int weight) {
    if (!kArrays.has(array.type) || array.optional) return;
    const Place element = element_place(context_, array);
    ++path.keys;
    offer(path, element, weight);
    offer_elements(path, element, weight);
  }

  static Place element_place(const Context& context, const Place& array) {
    return {.type = context.element_of(array.type),
            .writable = array.writable && array.referable,
            .optional = array.type == Type::Map};
  }

  const Path& chosen() const { return chosen_; }

 private:
  Context& context_;
  Types types_;
  Use use_;
  int total_ = 0;
  Path chosen_;
};

Place follow(Context& context, const Path& path) {
  Place place = *path.base;
  if (path.member != nullptr) {
    Node object = std::move(place.node);
    place = path.member->place;
    place.node = property(std::move(object), place.node.text);
    context.charge(place.referable ? 1 : 8);
  }
  const Override depth(context.scope.depth, context.scope.depth + 1);
  // A key with an effect could replace the very array that it is a key of.
  const Override purity(context.scope.purity, Purity::NoEffects);
  for (int step = 0; step < path.keys; ++step) {
    Node key = place.type == Type::Map ? map_key(context) : context.expression(Type::Index);
    Node element = index(std::move(place.node), std::move(key));
    place = Search::element_place(context, place);
    place.node = std::move(element);
  }
  return place;
}

std::optional<Place> find(Context& context, Types types, Use use, bool with_paths) {
  const Scope& scope = context.scope;
  if (scope.purity == Purity::Constant) return std::nullopt;
  if (scope.purity == Purity::NoEffects && use != Use::Read) return std::nullopt;

  Search search(context, types, use);
  for (const Place& base : scope.variables) {
    const int favour = scope.focus.present() && base.node == scope.focus ? 16 : 1;
    // Counters are what makes one iteration differ from the next.
    search.offer({&base}, base, favour * (base.range > 0 ? 7 : 4));
    if (!with_paths) continue;
    search.offer_elements({&base}, base, favour * 6);
    if (base.type != Type::Object || base.optional) continue;
    for (const Property& member : context.program.properties) {
      if (member.visibility != Flag::Public && !base.own) continue;
      const int weight = favour * (base.own ? 8 : 4);
      search.offer({&base, &member}, member.place, weight);
      search.offer_elements({&base, &member}, member.place, weight);
    }
  }
  if (search.chosen().base == nullptr) return std::nullopt;
  return follow(context, search.chosen());
}

}  // namespace

std::optional<Place> find_place(Context& context, Types types, Use use) {
  return find(context, types, use, context.scope.depth < kMostPathDepth);
}

std::optional<Place> find_variable(Context& context, Types types, Use use) {
  return find(context, types, use, false);
}

Node read(Context& context, Place place) {
  if (!place.optional) return std::move(place.node);
  return binary(Operator::Coalesce, std::move(place.node), literal(context, place.type));
}

}  // namespace offtrace::fuzz
