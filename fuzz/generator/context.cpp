#include "fuzz/generator/context.h"

#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

struct ExpressionPart {
  Node (*write)(Context&, Type);
  Feature feature;
  int weight;
  Types types;
};

struct StatementPart {
  bool (*write)(Context&, Nodes&);
  Feature feature;
  int weight;
};

#define ROW(part, feature, weight, types) ExpressionPart{part, Feature::feature, weight, types},
constexpr std::array kExpressionParts = {OFFTRACE_EXPRESSION_PARTS(ROW)};
#undef ROW

#define ROW(part, feature, weight) StatementPart{part, Feature::feature, weight},
constexpr std::array kStatementParts = {OFFTRACE_STATEMENT_PARTS(ROW)};
#undef ROW

struct StorableType {
  Type type;
  Feature feature;
  int weight;
};

constexpr std::array<StorableType, 16> kStorableTypes = {{
    {Type::Small, Feature::Core, 40},
    {Type::Int, Feature::Core, 14},
    {Type::Number, Feature::Core, 16},
    {Type::Number, Feature::Extremes, 16},
    {Type::Bool, Feature::Core, 4},
    {Type::Float, Feature::Floats, 35},
    {Type::Loose, Feature::LooseValues, 30},
    {Type::Word, Feature::Strings, 22},
    {Type::Text, Feature::Strings, 10},
    {Type::Row, Feature::Arrays, 22},
    {Type::Grid, Feature::Arrays, 3},
    {Type::Map, Feature::Maps, 20},
    {Type::Object, Feature::Classes, 30},
    {Type::Callable, Feature::Closures, 20},
    {Type::Any, Feature::Polymorphism, 40},
    {Type::Any, Feature::Juggling, 30},
}};

constexpr int kAttempts = 8;
// Dearer code is not remembered, since writing it again would go unpaid.
constexpr double kMostRememberedCost = 12;

// A program that lacks many parts cannot meet the common bugs that they lead to, which would hide
// the rare ones. The first part is always there.
template <typename Parts>
std::vector<int> draw_weights(Context& context, const Parts& parts, int percent_omitted) {
  std::vector<int> weights;
  weights.reserve(parts.size());
  for (const auto& part : parts) {
    const int factor = context.random.one_of({1, 4, 4, 4, 12});
    const bool omitted = !weights.empty() && part.feature == Feature::Core &&
                         context.random.percent(percent_omitted);
    weights.push_back(context.has(part.feature) && !omitted ? part.weight * factor : 0);
  }
  return weights;
}

}  // namespace

Context::Context(std::uint64_t seed, const Profile& given) : profile(given), random(seed) {
  features.set(static_cast<std::size_t>(Feature::Core));
  for (std::size_t feature = 1; feature < kFeatures.size(); ++feature) {
    features[feature] = random.percent(profile.chances[feature]) && has(kFeatures[feature].parent);
  }
  const int percent_omitted = random.one_of({0, 0, 30, 60});
  expression_weights_ = draw_weights(*this, kExpressionParts, percent_omitted);
  statement_weights_ = draw_weights(*this, kStatementParts, percent_omitted);
  for (int& weight : operator_weights_) weight = random.one_of({1, 3, 10});
  most_depth_ = random.one_of({1, 2, 2, 2, 3});
}

Type Context::narrow(Type type) {
  switch (type) {
    case Type::Small: return random.percent(25) ? Type::Tiny : type;
    case Type::Int: return random.percent(40) ? narrow(Type::Small) : type;
    case Type::Number:
      if (uses(Feature::Floats, 25)) return Type::Float;
      return random.percent(25) ? narrow(Type::Int) : type;
    case Type::Loose:
      if (!uses(Feature::LooseValues, 50) && !uses(Feature::Coercions, 30)) {
        return narrow(Type::Number);
      }
      return random.percent(30) ? Type::Bool : type;
    case Type::Text: return random.percent(30) ? Type::Word : type;
    case Type::Any: return storable_type(kData | Type::Any);
    default: return type;
  }
}

Node Context::compound(Type type) {
  const Override depth(scope.depth, scope.depth + 1);
  const double cost_before = scope.cost;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const Type narrowed = narrow(type);
    std::array<int, kExpressionParts.size()> weights{};
    for (std::size_t part = 0; part < weights.size(); ++part) {
      if (kExpressionParts[part].types.has(narrowed)) weights[part] = expression_weights_[part];
    }
    const std::size_t part = random.weighted(weights);
    if (part == weights.size()) continue;
    Node written = kExpressionParts[part].write(*this, narrowed);
    if (!written.present()) continue;
    const bool cheap = scope.cost - cost_before < kMostRememberedCost * scope.at.frequency;
    if (cheap && (narrowed == Type::Bool || random.percent(40))) {
      scope.expressions.push_back({written, narrowed});
    }
    return written;
  }
  return leaf(type);
}

Node Context::expression(Type type) {
  if (type == Type::Bool) return condition();
  if (scope.depth >= most_depth_ || random.percent(20 + 25 * scope.depth)) return leaf(type);
  charge(1);
  return compound(type);
}

// Conditions get one more level than other expressions: a literal one would decide nothing.
Node Context::condition() {
  if (scope.depth > most_depth_ || random.percent(4)) return leaf(Type::Bool);
  charge(1);
  return compound(Type::Bool);
}

Node Context::leaf(Type type) {
  charge(1);
  const Override depth(scope.depth, scope.depth + 1);
  if (type == Type::Divisor && scope.at.may_throw && random.percent(40)) {
    return vanishing_divisor(*this, type);
  }
  if (type == Type::Any && random.percent(40)) {
    if (auto place = find_variable(*this, type, Use::Read)) return std::move(place->node);
  }
  if (random.percent(kScalars.has(type) || type == Type::Index ? 84 : 92)) {
    if (auto place = find_place(*this, fitting(type), Use::Read)) return read(*this, *place);
    if (type == Type::Index || type == Type::Bool) {
      if (auto number = find_variable(*this, kInts, Use::Read)) {
        Node value = read(*this, *number);
        if (type == Type::Index) return binary(Operator::BitAnd, std::move(value), integer(3));
        const Operator op = ordering(*this);
        return binary(op, std::move(value), literal(*this, Type::Tiny));
      }
    }
  }
  return literal(*this, type);
}

Nodes Context::expressions(Type type, int count) {
  Nodes all;
  all.reserve(count);
  for (int made = 0; made < count; ++made) all.push_back(expression(type));
  return all;
}

Node Context::operation(Operator op, Type left, Type right) {
  Node first = expression(left);
  const bool immediate = right != Type::Bool && random.percent(25);
  return binary(op, std::move(first), immediate ? literal(*this, right) : expression(right));
}

Node Context::commuted(Operator op, Node one, Node other) {
  if (random.percent(25)) return binary(op, std::move(other), std::move(one));
  return binary(op, std::move(one), std::move(other));
}

void Context::add_statement(Nodes& out) {
  --scope.room;
  const double cost_before = scope.cost;
  for (int attempt = 0; attempt < 2 * kAttempts; ++attempt) {
    const auto write = kStatementParts[random.weighted(statement_weights_)].write;
    if (!write(*this, out)) continue;
    const bool cheap = scope.cost - cost_before < kMostRememberedCost * scope.at.frequency;
    if (cheap && (write == assignment || write == update || write == observation)) {
      scope.statements.push_back(out.back());
    }
    return;
  }
}

void Context::add_statements(Nodes& out, int least, int most) {
  const int count = random.between(least, most);
  for (int made = 0; made < count && (made < least || scope.room > 0); ++made) add_statement(out);
}

Nodes Context::body(int most, double share) {
  const Nested nested(*this, share);
  Nodes out;
  add_statements(out, 1, most);
  return out;
}

Operator Context::favourite(std::initializer_list<Operator> operators) {
  std::array<int, 12> weights{};
  std::size_t count = 0;
  for (const Operator op : operators) {
    weights.at(count++) = operator_weights_.at(static_cast<std::size_t>(op));
  }
  return operators.begin()[random.weighted(weights)];
}

Type Context::storable_type(Types among) {
  std::array<int, kStorableTypes.size()> weights{};
  for (std::size_t row = 0; row < weights.size(); ++row) {
    const StorableType& storable = kStorableTypes[row];
    const bool ready = (storable.type != Type::Object || !program.classes.empty()) &&
                       (storable.type != Type::Callable || !program.callback.name.empty());
    if (ready && has(storable.feature) && among.has(storable.type)) weights[row] = storable.weight;
  }
  const std::size_t row = random.weighted(weights);
  return row < weights.size() ? kStorableTypes[row].type : Type::Small;
}

Type Context::element_of(Type array) const {
  if (array == Type::Grid) return Type::Row;
  return array == Type::Row ? program.row_element : program.map_element;
}

std::string Context::fresh_name(std::string_view stem) {
  return std::string(stem) + std::to_string(++names_);
}

Place& Context::declare(Nodes& out, Type type, Node value) {
  Node fresh = variable(fresh_name(type));
  out.push_back(statement(assign(fresh, std::move(value))));
  const bool writable = !fitting(Type::Tiny).has(type);
  return scope.variables.emplace_back(Place{std::move(fresh), type, writable});
}

Nested::Nested(Context& context, double share)
    : scope_(context.scope),
      at_(scope_.at),
      variables_(scope_.variables.size()),
      expressions_(scope_.expressions.size()),
      statements_(scope_.statements.size()),
      targets_(scope_.targets.size()) {
  scope_.at.frequency *= share;
  ++scope_.at.nesting;
}

Nested::~Nested() {
  scope_.at = at_;
  scope_.variables.resize(variables_);
  scope_.expressions.resize(expressions_);
  scope_.statements.resize(statements_);
  scope_.targets.resize(targets_);
}

}  // namespace offtrace::fuzz
