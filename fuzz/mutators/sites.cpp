#include "fuzz/mutators/sites.h"

#include <algorithm>
#include <set>

namespace offtrace::fuzz {
namespace {

using Names = std::set<std::string, std::less<>>;

bool is_step(const Node& node) {
  return node.is(Kind::Unary) && node.op >= Operator::PreIncrement &&
         node.op <= Operator::PostDecrement;
}

bool is_store(const Node& node) {
  return node.is(Kind::Assign) || node.is(Kind::CompoundAssign) || node.is(Kind::AssignReference) ||
         is_step(node);
}

void add_variables(const Node& node, Names& names) {
  if (node.is(Kind::Variable)) names.insert(node.text);
  for (const Node& child : node.children) add_variables(child, names);
}

// The variables that decide when some loop ends.
void add_counters(const Node& node, Names& counters) {
  if (node.is(Kind::For)) add_variables(node[2], counters);
  if (node.is(Kind::While)) add_variables(node[0], counters);
  if (node.is(Kind::DoWhile)) add_variables(node[1], counters);
  if (node.is(Kind::If) && !node[1].children.empty() && node[1][0].is(Kind::Goto) &&
      any_node(node[0], is_step)) {
    add_variables(node[0], counters);
  }
  for (const Node& child : node.children) add_counters(child, counters);
}

bool is_recursive(const Node& function) {
  return any_node(function[2], [&](const Node& node) {
    return node.is(Kind::Call) && node[0].text == function.text;
  });
}

// Whether the child is evaluated for its value, as against a name, a place or a constant.
bool is_value_position(const Node& parent, std::size_t child) {
  switch (parent.kind) {
    case Kind::Binary:
      return parent.op != Operator::Pipe && (parent.op != Operator::Coalesce || child == 1);
    case Kind::Unary: return !is_step(parent);
    case Kind::Assign:
    case Kind::CompoundAssign:
    case Kind::Index: return child == 1;
    case Kind::Foreach:
    case Kind::Switch:
    case Kind::Match: return child == 0;
    case Kind::Array:
    case Kind::Pair:
    case Kind::List:
    case Kind::NamedArgument:
    case Kind::MatchArm:
    case Kind::Case:
    case Kind::Conditional:
    case Kind::Echo:
    case Kind::If:
    case Kind::Return:
    case Kind::Yield:
    case Kind::ArrowFunction: return true;
    default: return false;
  }
}

// Visits every site in order, and keeps one of those offered, drawn by weight.
class Walk {
 public:
  enum class Wants : std::uint8_t { Value, Gap, Statement };

  Walk(Node& program, support::Random& random, Wants wants, const Filter& wanted)
      : random_(random), wants_(wants), wanted_(wanted) {
    add_counters(program, counters_);
    visit(program, false);
  }

  std::vector<Node*> values;
  ValueSite value;
  StatementSite statement;

 private:
  bool draw() {
    const std::size_t weight = 1 + 4 * std::min(loops_, 2);
    total_ += weight;
    return random_.below(total_) < weight;
  }

  Visible visible() const {
    Visible found = {.readable = defined_};
    for (const std::string& each : defined_) {
      if (!counters_.contains(each)) found.writable.push_back(each);
    }
    return found;
  }

  void define(const std::string& variable_name) {
    if (std::ranges::find(defined_, variable_name) == defined_.end())
      defined_.push_back(variable_name);
  }

  bool writes_counter(const Node& node) const {
    return is_store(node) && node[0].is(Kind::Variable) && counters_.contains(node[0].text);
  }

  bool is_movable(const Node& candidate) const {
    return !any_node(candidate, [&](const Node& node) {
      switch (node.kind) {
        case Kind::Label:
        case Kind::Goto:
        case Kind::Static:
        case Kind::Global:
        case Kind::Const:
        case Kind::Declare:
        case Kind::Namespace:
        case Kind::Use:
        case Kind::HaltCompiler:
        case Kind::Function:
        case Kind::ClassLike:
        case Kind::While:
        case Kind::DoWhile: return true;
        // A `for` loop sets its own counter.
        case Kind::ExpressionStatement: return writes_counter(node[0]);
        default: return false;
      }
    });
  }

  void visit_block(Node& body) {
    const std::size_t outer = defined_.size();
    const bool open = body.is(Kind::Block) && !in_namespace_;
    in_namespace_ = false;
    for (std::size_t at = 0; at <= body.children.size(); ++at) {
      const bool exists = at < body.children.size();
      const bool offered = wants_ == Wants::Gap || (wants_ == Wants::Statement && exists &&
                                                    wanted_(body[at]) && is_movable(body[at]));
      if (open && offered && draw()) statement = {&body, at, visible()};
      if (exists) visit(body[at], false);
    }
    defined_.resize(outer);
  }

  void visit_function(Node& function) {
    if (function.is(Kind::Function) && is_recursive(function)) return;
    std::vector<std::string> outer = defined_;
    if (!function.is(Kind::ArrowFunction)) defined_.clear();
    for (const Node& each : function[0].children) define(each.text);
    visit(function[2], function.is(Kind::ArrowFunction));
    defined_ = std::move(outer);
  }

  void visit_loop(Node& loop) {
    Names header;
    if (loop.is(Kind::For)) add_variables(loop[2], header);
    if (loop.is(Kind::Foreach)) add_variables(loop[2], header);
    const std::size_t outer = defined_.size();
    for (const std::string& each : header) define(each);
    ++loops_;
    visit_block(loop.is(Kind::DoWhile) ? loop[0] : loop.children.back());
    --loops_;
    defined_.resize(outer);
  }

  void visit(Node& node, bool is_value) {
    switch (node.kind) {
      case Kind::File:
      case Kind::Block: return visit_block(node);
      case Kind::Function:
      case Kind::Method:
      case Kind::Closure:
      case Kind::ArrowFunction: return visit_function(node);
      case Kind::For:
      case Kind::Foreach:
      case Kind::While:
      case Kind::DoWhile: return visit_loop(node);
      // Constant expressions, and places.
      case Kind::Declarator:
      case Kind::EnumCase:
      case Kind::Attribute:
      case Kind::Unset:
      case Kind::Isset:
      case Kind::AssignReference:
      case Kind::ByReference:
      case Kind::Interpolation: return;
      case Kind::Namespace: in_namespace_ = node[0].present(); break;
      default: break;
    }
    const bool moves_counter = node.is(Kind::If) && any_node(node[0], [&](const Node& each) {
                                 return writes_counter(each);
                               });
    if (!moves_counter && !writes_counter(node)) {
      const bool offered = wants_ == Wants::Value && is_value &&
                           category_of(node.kind) == syntax::Category::Expression;
      if (offered) values.push_back(&node);
      if (offered && wanted_(node) && draw()) value = {&node, visible()};
      for (std::size_t child = 0; child < node.children.size(); ++child) {
        if (child == 0 && node.is(Kind::Assign) && node[0].is(Kind::Array)) continue;
        visit(node[child], is_value_position(node, child));
      }
    }
    if (node.is(Kind::Assign) && node[0].is(Kind::Variable)) define(node[0].text);
  }

  support::Random& random_;
  Wants wants_;
  const Filter& wanted_;
  Names counters_;
  std::vector<std::string> defined_;
  std::size_t total_ = 0;
  int loops_ = 0;
  bool in_namespace_ = false;  // the next block holds declarations, as a file does
};

std::optional<StatementSite> found(StatementSite site) {
  return site.block == nullptr ? std::nullopt : std::optional(std::move(site));
}

std::string_view stem_of(std::string_view variable_name) {
  return variable_name.substr(0, variable_name.find_first_of("0123456789"));
}

}  // namespace

std::optional<ValueSite> pick_value(Node& program, support::Random& random, const Filter& wanted) {
  ValueSite site = Walk(program, random, Walk::Wants::Value, wanted).value;
  return site.node == nullptr ? std::nullopt : std::optional(std::move(site));
}

std::vector<Node*> all_values(Node& program) {
  support::Random unused(0);
  return Walk(program, unused, Walk::Wants::Value, [](const Node&) { return false; }).values;
}

std::optional<StatementSite> pick_gap(Node& program, support::Random& random) {
  return found(Walk(program, random, Walk::Wants::Gap, nullptr).statement);
}

std::optional<StatementSite> pick_statement(Node& program, support::Random& random,
                                            const Filter& wanted) {
  return found(Walk(program, random, Walk::Wants::Statement, wanted).statement);
}

bool any_node(const Node& root, const Filter& test) {
  return test(root) || std::ranges::any_of(
                           root.children, [&](const Node& child) { return any_node(child, test); });
}

std::string pick_namesake(const std::vector<std::string>& names, std::string_view like,
                          support::Random& random) {
  std::string chosen;
  std::size_t count = 0;
  for (const std::string& each : names) {
    if (stem_of(each) == stem_of(like) && random.below(++count) == 0) chosen = each;
  }
  return chosen;
}

}  // namespace offtrace::fuzz
