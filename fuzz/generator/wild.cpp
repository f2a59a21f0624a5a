// Wild code: any operation on any value or place, from the grammar in wild_forms.h.
//
// The other parts keep to types.h, and so never reach much of what an optimizer infers and a JIT
// special-cases. Wild code keeps to no types. It is safe because it writes only to variables of its
// own, which start afresh each time, and because whatever it throws is caught.
#include <algorithm>
#include <map>

#include "engine/syntax/parser.h"
#include "fuzz/generator/members.h"
#include "fuzz/generator/parts.h"
#include "fuzz/generator/wild_forms.h"
#include "support/hash.h"

namespace offtrace::fuzz {
namespace {

using Forms = std::map<std::string, Nodes, std::less<>>;

constexpr std::array<std::string_view, 4> kSorts = {"scalar", "text", "array", "object"};
constexpr std::array kMembers = {"loose", "loose",  "whole",  "whole",  "wide", "late",
                                 "real",  "either", "number", "hidden", "extra"};
constexpr double kCostOfForm = 3;

const Forms& forms() {
  static const Forms all = [] {
    Forms read;
    for (Node& symbol : syntax::parse(kWildForms).children) {
      // `array` is a keyword, and cannot name a function.
      if (symbol.text.ends_with('_')) symbol.text.pop_back();
      read[symbol.text] = std::move(symbol[2].children);
    }
    return read;
  }();
  return all;
}

class WildWriter {
 public:
  explicit WildWriter(Context& context)
      : context_(context),
        random_(context.random),
        taste_(random_.next()),
        mischief_(random_.one_of({0, 0, 2, 6, 20})),
        most_depth_(random_.one_of({1, 2, 2, 3})) {}

  void allow_this() { has_this_ = true; }

  Nodes write() {
    Nodes body;
    for (int count = random_.between(1, 5); count > 0; --count) body.push_back(expand("statement"));
    if (random_.percent(30)) {
      context_.charge(20 * kCostOfForm);
      const std::string counter = context_.fresh_name(Type::Index);
      body = nodes(counted_for(counter, integer(random_.between(2, 3)), std::move(body)));
    }
    Nodes out;
    if (context_.scope.at.may_throw && random_.percent(50)) {
      out = std::move(body);
    } else {
      Nodes handler = nodes(keep(method_call(variable("thrown"), "getLine")));
      out.push_back(try_block(std::move(body),
                              nodes(catch_clause("Throwable", "thrown", std::move(handler)))));
    }
    for (const auto& [sort, variables] : variables_) {
      for (const Node& each : variables) {
        if (random_.percent(70)) out.push_back(keep(binary(Operator::Coalesce, each, null())));
      }
    }
    Nodes setup = starting_values();
    out.insert(out.begin(), setup.begin(), setup.end());
    return out;
  }

 private:
  Node keep(Node value) { return observed(context_, std::move(value), Type::Any); }

  Node literal_of(const std::string& sort) {
    if (sort == "object") return new_object(random_.percent(50) ? "Sample" : "Subsample");
    if (sort == "array" && random_.percent(10)) return null();
    return expand(sort + "_literal");
  }

  // What an optimizer knows of a variable runs from its value, through its type, to nothing.
  Node starting_value(const std::string& sort) {
    Node usual = sort == "scalar" && random_.percent(40) ? outer(Type::Loose) : literal_of(sort);
    if (random_.percent(45)) return usual;
    Node other = literal_of(random_.percent(3 * mischief_) ? any_sort() : sort);
    Node time = time_of(context_, 4);
    if (!time.present() || random_.percent(50))
      return conditional(outer(Type::Bool), std::move(other), std::move(usual));
    Node key = binary(Operator::BitAnd, std::move(time), integer(3));
    return index(array(nodes(usual, usual, literal_of(sort), std::move(other))), std::move(key));
  }

  Nodes starting_values() {
    Nodes setup;
    for (const auto& [sort, variables] : variables_) {
      for (const Node& each : variables) {
        // A reference to a typed property would check the new value.
        const bool is_undefined = sort != "object" && random_.percent(6);
        if (is_undefined || has_references_) setup.push_back(node(Kind::Unset, nodes(each)));
        if (!is_undefined) setup.push_back(statement(assign(each, starting_value(sort))));
      }
    }
    return setup;
  }

  std::string any_sort() { return std::string(random_.pick(kSorts)); }

  // The typed code around it is only read.
  Node outer(Type type) {
    const Override purity(context_.scope.purity, Purity::NoEffects);
    const Override throwing(context_.scope.at.may_throw, false);
    if (type != Type::Bool) return context_.leaf(type);
    return random_.percent(60) ? late_condition(context_) : context_.condition();
  }

  Node own_variable(const std::string& sort) {
    Nodes& variables = variables_[sort];
    if (variables.empty() ||
        (variables.size() < (sort == "scalar" ? 3U : 2U) && random_.percent(25))) {
      return variables.emplace_back(variable(context_.fresh_name("wild")));
    }
    return random_.pick(variables);
  }

  // Each piece of wild code leaves out most forms, and so repeats the others.
  const Node& draw(const std::string& symbol, const Nodes& choices) {
    std::size_t chosen = random_.below(choices.size());
    for (int attempt = 0; attempt < 4 && choices.size() > 8; ++attempt) {
      if (support::stable_hash(symbol, taste_ + chosen) % 3 == 0) break;
      chosen = random_.below(choices.size());
    }
    return choices[chosen];
  }

  Node expand(std::string symbol) {
    if (symbol == "outer") return outer(Type::Loose);
    if (symbol == "outer_test") return outer(Type::Bool);
    if (symbol == "small") return outer(Type::Index);
    if (symbol == "number_literal") return literal(context_, Type::Number);
    const std::string sort = symbol.substr(0, symbol.find('_'));
    const bool is_variable = symbol.ends_with("_variable");
    if (std::ranges::count(kSorts, sort) > 0 && (is_variable || symbol == sort) &&
        random_.percent(mischief_)) {
      symbol.replace(0, sort.size(), any_sort());
    }
    if (is_variable) return own_variable(symbol.substr(0, symbol.find('_')));

    const bool ends = depth_ > most_depth_ || random_.percent(symbol == "statement" ? 35 : 40);
    if (!symbol.ends_with("_leaf") && (ends || !forms().contains(symbol))) symbol += "_leaf";
    const Override depth(depth_, depth_ + (symbol.ends_with("_leaf") ? 0 : 1));
    context_.charge(kCostOfForm);
    Node form = draw(symbol, forms().at(symbol));
    fill(form);
    return symbol.starts_with("statement") ? form : std::move(form[0]);
  }

  void fill(Node& form) {
    const bool is_plain = form.is(Kind::ExpressionStatement);
    if (is_plain && form[0] == variable("statement")) {
      form = expand("statement");
    } else if (is_plain && form[0].is(Kind::Assign) && form[0][0] == variable("observed")) {
      form = keep(expand(form[0][1].text));
    } else if (form.is(Kind::Variable)) {
      form = expand(form.text);
    } else if (form == identifier("member")) {
      form.text = random_.pick(kMembers);
    } else {
      has_references_ =
          has_references_ || form.is(Kind::AssignReference) || form.is(Kind::ByReference);
      form.op = operator_like(form.op);
      const bool is_member = form.is(Kind::Property) || form.is(Kind::MethodCall);
      const bool of_this = is_member && has_this_ && random_.percent(70);
      if (of_this) form[0] = none();
      for (Node& child : form.children) fill(child);
      if (of_this) form[0] = variable("this");
    }
  }

  Operator operator_like(Operator op) {
    using enum Operator;
    switch (op) {
      case Add:
        return context_.favourite({Add, Add, Subtract, Multiply, Divide, Modulo, Power, ShiftLeft,
                                   ShiftRight, BitAnd, BitOr, BitXor});
      case Equal: return ordering(context_);
      case PostIncrement:
        return context_.favourite({PreIncrement, PostIncrement, PreDecrement, PostDecrement});
      default: return op;
    }
  }

  Context& context_;
  support::Random& random_;
  const std::uint64_t taste_;
  const int mischief_;  // percent of operands that are of any sort but the one that suits
  const int most_depth_;
  int depth_ = 0;
  bool has_this_ = false;
  bool has_references_ = false;
  Forms variables_;  // by sort
};

Nodes some_of(Context& context, const Nodes& members, int percent) {
  Nodes chosen;
  for (const Node& member : members) {
    if (context.random.percent(member.is(Kind::Method) ? percent / 3 : percent))
      chosen.push_back(member);
  }
  context.random.shuffle(chosen);
  return chosen;
}

}  // namespace

void declare_wild_helpers(Context& context) {
  static const Nodes declarations = syntax::parse(kWildDeclarations).children;
  Nodes& out = context.program.statements;
  out.insert(out.end(), declarations.begin(), declarations.end() - 1);
  const Nodes& layout = declarations.back()[2].children;
  for (Node& member : some_of(context, layout, 85))
    out.back()[2].children.push_back(std::move(member));
  out.push_back(class_like("Subsample", name("Sample"), {}, some_of(context, layout, 35)));
}

bool wild_code(Context& context, Nodes& out) {
  if (context.scope.sink == Sink::None || context.scope.purity != Purity::Free) return false;
  for (Node& each : WildWriter(context).write()) out.push_back(std::move(each));
  return true;
}

// One body that runs with the scope and the object of one class, and then of another.
bool wild_closure(Context& context, Nodes& out) {
  if (context.scope.sink == Sink::None || context.scope.purity != Purity::Free) return false;
  const Node clock = variable(context.fresh_name(Type::Tiny));
  Node time = time_of(context, kClockRange);
  if (!time.present()) return false;
  Nodes body;
  {
    const Place parameter = {
        .node = clock, .type = Type::Tiny, .writable = false, .range = kClockRange};
    const Override scope(context.scope,
                         Scope{.variables = {parameter}, .in_callback = true, .depth = 1});
    open_sink_for(context, body, Type::Small);
    WildWriter writer(context);
    writer.allow_this();
    for (Node& each : writer.write()) body.push_back(std::move(each));
    body.push_back(return_value(with_sink(context, integer(0))));
  }
  context.charge(40 * kCostOfForm);
  Node closure = node(Kind::Closure, nodes(list(nodes(parameter(clock.text))), none(),
                                           block(std::move(body)), list()));
  Node test = context.condition();
  Node object = conditional(std::move(test), new_object("Subsample"), new_object("Sample"));
  Node result =
      context.random.percent(50)
          ? method_call(std::move(closure), "call", nodes(std::move(object), std::move(time)))
          : call(method_call(std::move(closure), "bindTo",
                             nodes(std::move(object), class_constant("Sample", "class"))),
                 nodes(std::move(time)));
  out.push_back(observed(context, std::move(result), Type::Small));
  return true;
}

}  // namespace offtrace::fuzz
