// Prints declarations: namespaces and imports, attributes, functions, types, classes and members.
#include <algorithm>

#include "engine/syntax/modifiers.h"
#include "engine/syntax/writer.h"

namespace offtrace::syntax {

void Writer::declaration(const Node& node) {
  switch (node.kind) {
    case Kind::Function:
    case Kind::Method: return function(node);
    case Kind::Parameter: return parameter(node);
    case Kind::ClassLike: return class_like(node, nullptr);
    case Kind::Properties: return properties(node);
    case Kind::Hook: return hook(node);
    case Kind::Use: return use(node);
    case Kind::TraitAlias:
    case Kind::TraitPrecedence: return trait_rule(node);
    case Kind::Declarator: write(node.text); return optional(" = ", node[0]);
    case Kind::Import: any(node[0]); return optional(" as ", node[1]);
    case Kind::Attribute:
      any(node[0]);
      if (node[1].present()) enclosed("(", node[1], ")");
      return;
    case Kind::Attributed: {
      const Category category = category_of(node[1].kind);
      attributes(node[0], category == Category::Statement || category == Category::Member);
      return any(node[1]);
    }
    case Kind::Namespace:
      write(node.text.empty() ? "namespace" : "namespace ");
      write(node.text);
      return node[0].present() ? optional(" ", node[0]) : write(";");
    case Kind::Declare:
      write("declare(");
      for (const Node& directive : node[0].children) {
        if (&directive != &node[0][0]) write(", ");
        write(directive.text);
        optional("=", directive[0]);
      }
      return node[1].present() ? optional(") ", node[1]) : write(");");
    case Kind::ClassConstants:
      modifiers(node);
      write("const ");
      optional("", node[0], " ");
      declarators(node[1], "");
      return write(";");
    case Kind::EnumCase:
      write("case ");
      write(node.text);
      optional(" = ", node[0]);
      return write(";");
    case Kind::TraitUse:
      optional("use ", node[0]);
      if (node[1].children.empty()) return write(";");
      write(" ");
      return braced(node[1]);
    default: return;
  }
}

void Writer::declarators(const Node& list, std::string_view sigil) {
  for (const Node& declarator : list.children) {
    if (&declarator != &list[0]) write(", ");
    write(sigil);
    declaration(declarator);
  }
}

// Classes, functions and constants can share a statement only in a group, which they came from.
void Writer::use(const Node& node) {
  const std::string& kind = node[0].text;
  write("use ");
  if (std::all_of(node.children.begin(), node.children.end(),
                  [&](const Node& imported) { return imported.text == kind; })) {
    if (!kind.empty()) write(kind + ' ');
    joined(node);
    return write(";");
  }
  std::string_view prefix = node[0][0].text;
  prefix = prefix.substr(0, prefix.find('\\', 1) + 1);
  write(prefix);
  for (const Node& imported : node.children) {
    write(&imported == &node[0] ? "{" : ", ");
    if (!imported.text.empty()) write(imported.text + ' ');
    write(std::string_view(imported[0].text).substr(prefix.size()));
    optional(" as ", imported[1]);
  }
  write("};");
}

void Writer::attributes(const Node& groups, bool on_own_lines) {
  for (const Node& group : groups.children) {
    if (group.is(Kind::BlankLine)) continue;
    if (group.is(Kind::Comment)) {
      comment(group);
    } else {
      enclosed("#[", group, "]");
    }
    if (on_own_lines || groups.has(Flag::Multiline)) {
      new_line();
    } else {
      write(" ");
    }
  }
}

void Writer::modifiers(const Node& node) {
  if (node.flags == 0) return;
  for (const Modifier& modifier : kModifiers) {
    if (!node.has(modifier.flag)) continue;
    write(spelling_of(modifier.keyword));
    write(" ");
  }
}

// Any of the four kinds of function. The brace stays on the line, as in php-src's tests.
void Writer::function(const Node& node) {
  modifiers(node);
  write(node.is(Kind::ArrowFunction) ? "fn " : "function ");
  if (node.has(Flag::ByReference)) write("&");
  write(node.text);
  enclosed("(", node[0], ")");
  if (node.is(Kind::Closure) && !node[3].children.empty()) enclosed(" use (", node[3], ")");
  optional(": ", node[1]);
  if (!node[2].present()) return write(";");
  optional(node.is(Kind::ArrowFunction) ? " => " : " ", node[2]);
}

void Writer::parameter(const Node& node) {
  modifiers(node);
  optional("", node[0], " ");
  if (node.has(Flag::ByReference)) write("&");
  if (node.has(Flag::Variadic)) write("...");
  write("$");
  write(node.text);
  optional(" = ", node[1]);
  if (!node[2].present()) return;
  write(" ");
  braced(node[2]);
}

void Writer::type(const Node& node) {
  if (node.is(Kind::NullableType)) return optional("?", node[0]);
  if (node.is(Kind::IntersectionType)) return joined(node, "&");
  for (const Node& alternative : node.children) {
    if (&alternative != &node[0]) write("|");
    const bool grouped = alternative.is(Kind::IntersectionType);
    optional(grouped ? "(" : "", alternative, grouped ? ")" : "");
  }
}

// An anonymous class has its constructor's `arguments` in the place of a name.
void Writer::class_like(const Node& node, const Node* arguments) {
  const bool is_interface = node.has(Flag::Interface);
  const bool is_enum = node.has(Flag::Enum);
  modifiers(node);
  write(is_interface ? "interface" : is_enum ? "enum" : node.has(Flag::Trait) ? "trait" : "class");
  if (arguments == nullptr) {
    write(" ");
    write(node.text);
  } else if (!arguments->children.empty()) {
    enclosed("(", *arguments, ")");
  }
  optional(is_enum ? ": " : " extends ", node[0]);
  if (!node[1].children.empty()) optional(is_interface ? " extends " : " implements ", node[1]);
  write(" ");
  braced(node[2]);
}

void Writer::properties(const Node& node) {
  if (node.flags == 0) write("public ");
  modifiers(node);
  optional("", node[0], " ");
  declarators(node[1], "$");
  if (!node[2].present()) return write(";");
  write(" ");
  braced(node[2]);
}

void Writer::hook(const Node& node) {
  modifiers(node);
  if (node.has(Flag::ByReference)) write("&");
  write(node.text);
  if (node[0].present()) enclosed("(", node[0], ")");
  if (node[1].is(Kind::Block)) return optional(" ", node[1]);
  optional(" => ", node[1]);
  write(";");
}

void Writer::trait_rule(const Node& node) {
  optional("", node[0], "::");
  any(node[1]);
  write(node.is(Kind::TraitAlias) ? " as " : " insteadof ");
  modifiers(node);
  if (!node[2].present()) out_.pop_back();
  any(node[2]);
  write(";");
}

}  // namespace offtrace::syntax
