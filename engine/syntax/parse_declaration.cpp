// Parses declarations: namespaces and imports, attributes, functions, types, classes and members.
#include <fmt/core.h>

#include "engine/syntax/characters.h"
#include "engine/syntax/grammar.h"
#include "engine/syntax/modifiers.h"

namespace offtrace::syntax {
namespace {

const Modifier* find_modifier(Tag tag) {
  for (const Modifier& modifier : kModifiers) {
    if (modifier.keyword == tag) return &modifier;
  }
  return nullptr;
}

}  // namespace

Node Parser::namespace_declaration() {
  Node node = begin(Kind::Namespace);
  take();
  if (!at(Tag::OpenBrace)) node.text = at(Tag::QualifiedName) ? take().text : expect_word();
  if (at(Tag::OpenBrace)) {
    add(node, block());
    return finish(node);
  }
  add(node, none());
  return terminated(std::move(node));
}

// A group, `use A\{B, C}`, becomes plain imports.
Node Parser::use_declaration() {
  const std::uint32_t start = take().line;
  const std::string_view kind = import_kind();
  Node node;
  if (at_name() && peek(1).tag == Tag::Backslash) {
    const std::string prefix = std::string(take().text) + '\\';
    take();
    if (peek(1).tag == Tag::CloseBrace) unexpected(Tag::Identifier);
    const bool keep_layout = std::exchange(keep_layout_, false);
    node = enclosed(Kind::Use, Tag::OpenBrace,
                    kind.empty() ? &Parser::group_import : &Parser::import, Tag::CloseBrace);
    keep_layout_ = keep_layout;
    for (Node& imported : node.children) imported[0].text.insert(0, prefix);
  } else {
    node = separated(Kind::Use, &Parser::import);
  }
  for (Node& imported : node.children) {
    if (!kind.empty()) imported.text = kind;
  }
  node.line = start;
  return terminated(std::move(node));
}

std::string_view Parser::import_kind() {
  return at(Tag::Function) || at(Tag::Const) ? spelling_of(take().tag) : "";
}

Node Parser::import() {
  if (!at_name()) unexpected(Tag::Identifier);
  Node node = name();
  wrap(node, Kind::Import,
       accept(Tag::As) ? leaf(Kind::Identifier, expect(Tag::Identifier).text) : none());
  return node;
}

Node Parser::group_import() {
  const std::string_view kind = import_kind();
  if (peek().text.starts_with('\\')) unexpected(Tag::Identifier);
  Node node = import();
  node.text = kind;
  return node;
}

Node Parser::attributed(Rule target) {
  Node node = attribute_groups();
  wrap(node, Kind::Attributed, (this->*target)());
  return node;
}

Node Parser::attribute_groups() {
  Node groups = begin(Kind::List);
  while (at(Tag::OpenAttribute)) {
    if (peek(1).tag == Tag::CloseBracket) unexpected(Tag::Identifier);
    groups.children.push_back(
        enclosed(Kind::List, Tag::OpenAttribute, &Parser::attribute, Tag::CloseBracket));
    take_trivia(groups, position_);
  }
  return finish(groups);
}

Node Parser::attribute() {
  Node node = name();
  wrap(node, Kind::Attribute, at(Tag::OpenParen) ? arguments() : none());
  return node;
}

// Whether a function, class or constant is declared here, after any attributes.
bool Parser::at_declaration() const {
  std::size_t ahead = 0;
  for (int depth = 0; depth > 0 || peek(ahead).tag == Tag::OpenAttribute; ++ahead) {
    const Tag tag = peek(ahead).tag;
    if (tag == Tag::End) return false;
    if (tag == Tag::OpenAttribute || tag == Tag::OpenBracket) ++depth;
    if (tag == Tag::CloseBracket) --depth;
  }
  const Tag next = peek(ahead + 1).tag;
  switch (peek(ahead).tag) {
    case Tag::Abstract:
    case Tag::Final:
    case Tag::Class:
    case Tag::Interface:
    case Tag::Trait:
    case Tag::Const: return true;
    case Tag::Readonly: return next != Tag::OpenParen;
    case Tag::Function:
      return (next == Tag::Ampersand ? peek(ahead + 2).tag : next) != Tag::OpenParen;
    case Tag::Identifier:
      return next == Tag::Identifier && equal_ignoring_case(peek(ahead).text, "enum");
    default: return false;
  }
}

Node Parser::declaration() {
  if (at(Tag::OpenAttribute)) return attributed(&Parser::declaration);
  if (at(Tag::Const) && peek(1).tag != Tag::Identifier) {
    take();
    unexpected(Tag::Identifier);  // only a class's constant can be named by a keyword
  }
  if (at(Tag::Const)) return keyword_and_list(Kind::Const, &Parser::constant_declarator);
  return at(Tag::Function) ? function(Kind::Function, begin(Kind::None)) : class_like();
}

Node Parser::constant_declarator() {
  Node node = leaf(Kind::Declarator, expect_word());
  expect(Tag::Assign);
  add(node, expression());
  return finish(node);
}

Node Parser::variable_declarator() {
  Node node = variable();
  node.kind = Kind::Declarator;
  add(node, accept(Tag::Assign) ? expression() : none());
  return finish(node);
}

// Any of the four kinds of function, from its keyword on. `node` holds its modifiers.
Node Parser::function(Kind kind, Node node) {
  node.kind = kind;
  node.line = expect(kind == Kind::ArrowFunction ? Tag::Fn : Tag::Function).line;
  if (accept(Tag::Ampersand)) node.set(Flag::ByReference);
  if (kind == Kind::Method || (kind == Kind::Function && at(Tag::Readonly))) {
    node.text = expect_word();
  } else if (kind == Kind::Function) {
    node.text = expect(Tag::Identifier).text;
  }
  Node declared = parameters();
  Node used = empty_list();
  if (kind == Kind::Closure && accept(Tag::Use)) {
    if (peek(1).tag == Tag::CloseParen) unexpected(Tag::Variable);
    used = enclosed(Kind::List, Tag::OpenParen, &Parser::used_variable, Tag::CloseParen);
  }
  Node result = accept(Tag::Colon) ? type() : none();
  Node code = none();
  if (kind == Kind::ArrowFunction) {
    expect(Tag::DoubleArrow);
    code = expression();
  } else if (kind != Kind::Method || !accept(Tag::Semicolon)) {
    code = block();
  }
  add(node, std::move(declared), std::move(result), std::move(code));
  if (kind == Kind::Closure) node.children.push_back(std::move(used));
  return finish(node);
}

Node Parser::closure() {
  Node node = begin(Kind::None);
  if (accept(Tag::Static)) node.set(Flag::Static);
  return function(at(Tag::Fn) ? Kind::ArrowFunction : Kind::Closure, std::move(node));
}

Node Parser::parameters() {
  return enclosed(Kind::List, Tag::OpenParen, &Parser::parameter, Tag::CloseParen);
}

Node Parser::parameter() {
  if (at(Tag::OpenAttribute)) return attributed(&Parser::parameter);
  Node node = begin(Kind::Parameter);
  modifiers(node);
  Node declared = optional_type();
  if (accept(Tag::Ampersand)) node.set(Flag::ByReference);
  if (accept(Tag::Ellipsis)) node.set(Flag::Variadic);
  node.text = expect(Tag::Variable).text.substr(1);
  Node fallback = accept(Tag::Assign) ? expression() : none();
  add(node, std::move(declared), std::move(fallback), hooks());
  return finish(node);
}

Node Parser::used_variable() {
  return at(Tag::Ampersand) ? prefixed(Kind::ByReference, &Parser::variable) : variable();
}

Node Parser::optional_type() {
  return at(Tag::Variable) || at(Tag::Ampersand) || at(Tag::Ellipsis) ? none() : type();
}

Node Parser::type() {
  if (at(Tag::Question)) return prefixed(Kind::NullableType, &Parser::simple_type);
  const auto alternative = [this] {
    if (!accept(Tag::OpenParen)) return simple_type();
    Node inner = intersection_type();
    if (!inner.is(Kind::IntersectionType)) unexpected(Tag::Ampersand);
    expect(Tag::CloseParen);
    return inner;
  };
  const bool grouped = at(Tag::OpenParen);
  Node node = grouped ? alternative() : intersection_type();
  if (!grouped && (node.is(Kind::IntersectionType) || !at(Tag::Bar))) return node;
  expect(Tag::Bar);
  wrap(node, Kind::UnionType, alternative());
  while (accept(Tag::Bar)) node.children.push_back(alternative());
  return finish(node);
}

// In `A &$b` the ampersand belongs to the parameter.
Node Parser::intersection_type() {
  Node node = simple_type();
  while (at(Tag::Ampersand) && peek(1).tag != Tag::Variable && peek(1).tag != Tag::Ellipsis) {
    take();
    if (node.is(Kind::Name)) wrap(node, Kind::IntersectionType);
    node.children.push_back(simple_type());
  }
  return finish(node);
}

Node Parser::simple_type() {
  if (at(Tag::Array) || at(Tag::Callable)) return leaf(Kind::Name, spelling_of(take().tag));
  if (!at_name() && !at(Tag::Static)) unexpected(Tag::Variable);
  return name();
}

void Parser::modifiers(Node& node) {
  while (const Modifier* modifier = find_modifier(peek().tag)) {
    if (node.has(modifier->flag)) {
      const std::string_view what =
          modifier->flag <= Flag::PrivateSet ? "access type" : spelling_of(modifier->keyword);
      throw FatalError(fmt::format("Multiple {} modifiers are not allowed", what), line(),
                       /*has_stack_trace=*/false);
    }
    node.set(modifier->flag);
    take();
  }
}

Node Parser::class_like() {
  Node node = begin(Kind::ClassLike);
  modifiers(node);
  if (node.flags != 0 || at(Tag::Class)) {
    node.line = expect(Tag::Class).line;
  } else {
    node.set(at(Tag::Interface) ? Flag::Interface : at(Tag::Trait) ? Flag::Trait : Flag::Enum);
    take();
  }
  node.text = expect(Tag::Identifier).text;
  class_body(node);
  return finish(node);
}

// Everything after the name.
void Parser::class_body(Node& node) {
  const bool is_interface = node.has(Flag::Interface);
  Node parent = none();
  if (node.has(Flag::Enum)) {
    if (accept(Tag::Colon)) parent = type();
  } else if (!is_interface && !node.has(Flag::Trait) && accept(Tag::Extends)) {
    parent = name();
  }
  Node interfaces = empty_list();
  if (!node.has(Flag::Trait) && accept(is_interface ? Tag::Extends : Tag::Implements)) {
    interfaces = separated(Kind::List, &Parser::name);
  }
  add(node, std::move(parent), std::move(interfaces), braced(&Parser::member));
}

Node Parser::anonymous_class(Node& given) {
  const auto without_attributes = [&] {
    Node node = begin(Kind::ClassLike);
    if (accept(Tag::Readonly)) node.set(Flag::Readonly);
    expect(Tag::Class);
    if (at(Tag::OpenParen)) given = arguments();
    class_body(node);
    return finish(node);
  };
  if (!at(Tag::OpenAttribute)) return without_attributes();
  Node node = attribute_groups();
  wrap(node, Kind::Attributed, without_attributes());
  return node;
}

Node Parser::member() {
  if (at(Tag::OpenAttribute)) return attributed(&Parser::member);
  if (at(Tag::Use)) return trait_use();
  Node node = begin(Kind::Properties);
  if (accept(Tag::Case)) {
    node.kind = Kind::EnumCase;
    node.text = expect_word();
    add(node, accept(Tag::Assign) ? expression() : none());
    return terminated(std::move(node));
  }
  if (accept(Tag::Var)) {
    node.set(Flag::Public);
  } else {
    modifiers(node);
  }
  if (at(Tag::Function)) return function(Kind::Method, std::move(node));
  if (accept(Tag::Const)) {
    node.kind = Kind::ClassConstants;
    Node declared = peek(1).tag == Tag::Assign ? none() : type();
    add(node, std::move(declared), separated(Kind::List, &Parser::constant_declarator));
    return terminated(std::move(node));
  }
  if (node.flags == 0) unexpected(Tag::Function);
  Node declared = optional_type();
  Node names = separated(Kind::List, &Parser::variable_declarator);
  Node accessors = names.children.size() == 1 ? hooks() : none();
  if (!accessors.present()) expect_terminator();
  add(node, std::move(declared), std::move(names), std::move(accessors));
  return finish(node);
}

Node Parser::hooks() {
  return at(Tag::OpenBrace) ? braced(&Parser::hook) : none();
}

Node Parser::hook() {
  if (at(Tag::OpenAttribute)) return attributed(&Parser::hook);
  Node node = begin(Kind::Hook);
  modifiers(node);
  if (accept(Tag::Ampersand)) node.set(Flag::ByReference);
  node.text = expect(Tag::Identifier).text;
  Node declared = at(Tag::OpenParen) ? parameters() : none();
  if (at(Tag::OpenBrace)) {
    add(node, std::move(declared), block());
    return finish(node);
  }
  add(node, std::move(declared), accept(Tag::DoubleArrow) ? expression() : none());
  return terminated(std::move(node));
}

Node Parser::trait_use() {
  Node node = begin(Kind::TraitUse);
  take();
  add(node, separated(Kind::List, &Parser::name), Node());
  const bool has_rules = at(Tag::OpenBrace);
  node[1] = has_rules ? braced(&Parser::trait_rule) : empty_list();
  return has_rules ? finish(node) : terminated(std::move(node));
}

Node Parser::trait_rule() {
  Node node = begin(Kind::TraitAlias);
  Node trait = peek(1).tag == Tag::DoubleColon ? name() : none();
  if (trait.present()) take();
  Node method = leaf(Kind::Identifier, expect_word());
  Node last = none();
  if (trait.present() && accept(Tag::InsteadOf)) {
    node.kind = Kind::TraitPrecedence;
    last = separated(Kind::List, &Parser::name);
  } else {
    expect(Tag::As);
    if (const Modifier* modifier = find_modifier(peek().tag)) {
      node.set(modifier->flag);
      take();
    }
    if (node.flags == 0 || at_word()) last = leaf(Kind::Identifier, expect_word());
  }
  add(node, std::move(trait), std::move(method), std::move(last));
  return terminated(std::move(node));
}

// Items that end themselves, between braces.
Node Parser::braced(Rule item) {
  const Nesting nesting(*this);
  Node list = begin(Kind::List);
  expect(Tag::OpenBrace);
  for (take_trivia(list); !at(Tag::CloseBrace); take_trivia(list)) {
    list.children.push_back((this->*item)());
  }
  take();
  return finish(list);
}

}  // namespace offtrace::syntax
