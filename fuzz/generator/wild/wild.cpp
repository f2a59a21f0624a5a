// Where wild code goes: into a typed program, into a mutant, or into a small program of its own.
//
// The other parts keep to types.h, and so never reach much of what an optimizer infers and a JIT
// special-cases. Wild code keeps to no types. It is safe because it writes only to variables of its
// own, because its loops count, and because whatever it throws is caught.

#include "engine/syntax/parser.h"
#include "fuzz/generator/generator.h"
#include "fuzz/generator/parts.h"
#include "fuzz/generator/wild/writer.h"

namespace offtrace::fuzz {
namespace {

// How far the grammar takes `$time` to count.
constexpr int kRangeOfTime = 160;

Nodes parse_code(const std::string& code) {
  return syntax::parse("<?php " + code).children;
}

void add_declared(const Node& node, std::set<std::string>& names) {
  if (node.is(Kind::Function) || node.is(Kind::ClassLike) || node.is(Kind::Declarator))
    names.insert(node.text);
  for (const Node& child : node.children) add_declared(child, names);
}

Nodes missing_declarations(wild::Writer& writer, const Node& program) {
  std::set<std::string> declared;
  add_declared(program, declared);
  return parse_code(writer.write_declarations(declared));
}

}  // namespace

bool wild_code(Context& context, Nodes& out) {
  if (context.scope.sink == Sink::None || context.scope.purity != Purity::Free) return false;
  Node time = time_of(context, kRangeOfTime);
  if (!time.present()) return false;
  out.push_back(statement(assign(variable("time"), std::move(time))));
  {
    // The typed code around it is only read.
    const Override purity(context.scope.purity, Purity::NoEffects);
    const Override throwing(context.scope.at.may_throw, false);
    out.push_back(statement(assign(variable("given"), context.leaf(Type::Loose))));
  }
  const bool is_bare = context.scope.at.may_throw && context.random.percent(50);
  const std::string code = wild::Writer(context).write(is_bare ? "bare_piece" : "caught_piece",
                                                       wild::kMain | wild::kOwn);
  for (Node& each : parse_code(code)) out.push_back(std::move(each));
  out.push_back(observed(context, variable("kept"), Type::Any));
  return true;
}

Nodes wild_declarations(Context& context) {
  return parse_code(wild::Writer(context).write_declarations());
}

Nodes wild_program(Context& context) {
  return parse_code(wild::Writer(context).write("program", 0));
}

WildCode generate_wild_piece(std::uint64_t seed, const Profile& profile, const Node& program,
                             const std::string& given) {
  Context context(seed, profile);
  wild::Writer writer(context);
  Nodes code = parse_code(writer.write("guest_piece", wild::kMain | wild::kOwn));
  code.insert(code.begin(), statement(assign(variable("given"), variable(given))));
  return {std::move(code), missing_declarations(writer, program)};
}

std::optional<WildCode> generate_wild_code(std::uint64_t seed, const Profile& profile,
                                           const Node& program,
                                           const std::vector<std::string>& writable,
                                           bool is_value) {
  Context context(seed, profile);
  context.skip_names(100 + static_cast<int>(seed % 900));
  wild::Writer writer(context);
  bool is_among_wild_code = false;
  for (const std::string& each : writable) is_among_wild_code |= writer.adopt(each);
  if (!is_among_wild_code) return std::nullopt;
  // Without kMain it calls nothing that could call it back.
  Nodes code = parse_code(is_value ? writer.write("any", 0) + ";" : writer.write("statement", 0));
  return WildCode{is_value ? nodes(std::move(code[0][0])) : std::move(code),
                  missing_declarations(writer, program)};
}

}  // namespace offtrace::fuzz
