// Applies `namespace` and `use` to a copy of the tree, so that nothing later knows of them.
//
// A declaration gets its full name, and a mention its full name after a backslash. The exception is
// a bare function or constant in a namespace, which may turn out to be the global one.
#include <algorithm>
#include <set>

#include "engine/bytecode/compiler/function_compiler.h"

namespace offtrace::bytecode {
namespace {

using runtime::fatal;
using runtime::same_name;
using runtime::unqualified;

constexpr std::string_view kRelativePrefix = "namespace\\";
// Marks a name that was bare in a namespace, and not imported.
constexpr syntax::Operator kWasBare = syntax::Operator::Coalesce;

// The three kinds of thing that have names of their own.
enum class Symbol : std::uint8_t { Class, Function, Constant };

bool is_relative(std::string_view name) {
  return same_name(name.substr(0, kRelativePrefix.size()), kRelativePrefix);
}

bool needs_resolving(const Node& node) {
  if (node.is(Kind::Namespace) || node.is(Kind::Use)) return true;
  if (node.is(Kind::Name) || node.is(Kind::Constant)) return is_relative(node.text);
  return std::any_of(node.children.begin(), node.children.end(), needs_resolving);
}

bool is_special_constant(std::string_view name) {
  static constexpr std::array kNames = {"true",         "false",     "null",        "__LINE__",
                                        "__FILE__",     "__DIR__",   "__CLASS__",   "__METHOD__",
                                        "__FUNCTION__", "__TRAIT__", "__PROPERTY__"};
  return std::any_of(kNames.begin(), kNames.end(),
                     [&](std::string_view special) { return same_name(name, special); });
}

// Only the names of constants depend on case.
std::pair<Symbol, std::string> key_of(Symbol symbol, std::string_view name) {
  return {symbol, symbol == Symbol::Constant ? std::string(name) : runtime::lowercase(name)};
}

class Resolver {
 public:
  explicit Resolver(Program& program) : program_(program) {}

  Node resolve(Node file) {
    std::vector<Node> statements = std::exchange(file.children, {});
    const Node* first_namespace = nullptr;
    bool has_code = false;
    for (Node& statement : statements) {
      if (!statement.is(Kind::Namespace)) {
        if (first_namespace != nullptr && (*first_namespace)[0].present() &&
            !statement.is(Kind::HaltCompiler)) {
          fatal("No code may exist outside of namespace {}", statement.line);
        }
        has_code = has_code || !statement.is(Kind::Declare);
        add_statement(file, std::move(statement));
        continue;
      }
      if (first_namespace == nullptr && has_code) {
        fatal(
            "Namespace declaration statement has to be the very first statement or after any "
            "declare call in the script",
            statement.line);
      }
      if (first_namespace == nullptr) first_namespace = &statement;
      if (statement[0].present() != (*first_namespace)[0].present()) reject_mixture(statement);
      enter_namespace(statement);
      for (Node& inner : statement[0].children) add_statement(file, std::move(inner));
    }
    settle_frameless_calls(file, file);
    return file;
  }

 private:
  [[noreturn]] static void reject_mixture(const Node& node) {
    fatal("Cannot mix bracketed namespace declarations with unbracketed namespace declarations",
          node.line);
  }

  // PHP evaluates their arguments in another order, so it matters now which function is meant.
  void settle_frameless_calls(Node& node, const Node& file) const {
    for (Node& child : node.children) settle_frameless_calls(child, file);
    if (!node.is(Kind::Call) || !node[0].is(Kind::Name) || !was_bare_in_namespace(node[0])) return;
    const std::string name(runtime::without_root(node[0].text));
    if (!is_frameless(unqualified(name), node[1])) return;
    const auto declares_it = [&](const Node& each) {
      return each.is(Kind::Function) && same_name(each.text, name);
    };
    if (!functions_.contains(runtime::lowercase(name))) {
      node[0].text = fmt::format("\\{}", unqualified(name));
      node[0].op = syntax::Operator::None;
    } else if (std::ranges::none_of(file.children, declares_it)) {
      runtime::refuse(fmt::format("a conditional function {}()", name), node.line);
    }
  }

  void enter_namespace(const Node& node) {
    if (same_name(node.text, "namespace")) {
      fatal(fmt::format("Cannot use '{}' as namespace name", node.text), node.line);
    }
    if (is_relative(node.text))
      runtime::refuse("a namespace whose name starts with that word", node.line);
    namespace_ = node.text;
    imports_.clear();
    declared_.clear();
  }

  void add_statement(Node& file, Node statement) {
    if (statement.is(Kind::Namespace)) {
      if (!statement[0].present()) reject_mixture(statement);
      fatal("Namespace declarations cannot be nested", statement.line);
    }
    if (statement.is(Kind::Use)) {
      for (const Node& import : statement.children) add_import(import);
      return;
    }
    visit(statement);
    file.children.push_back(std::move(statement));
  }

  void add_import(const Node& node) {
    Symbol symbol = Symbol::Class;
    if (!node.text.empty()) symbol = node.text == "const" ? Symbol::Constant : Symbol::Function;
    const std::string target(runtime::without_root(node[0].text));
    const std::string alias(node[1].present() ? node[1].text : unqualified(target));
    if (!node[1].present() && alias == target && namespace_.empty()) {
      program_.diagnose(
          runtime::Level::Warning,
          fmt::format("The use statement with non-compound name '{}' has no effect", alias),
          node.line);
    }
    if (symbol == Symbol::Class && is_reserved_class_name(alias)) {
      fatal(
          fmt::format("Cannot use {0} as {1} because '{1}' is a special class name", target, alias),
          node.line);
    }
    const auto key = key_of(symbol, alias);
    if ((declared_.contains(key) && !same_name(target, in_namespace(alias))) ||
        !imports_.emplace(key, target).second) {
      fatal(fmt::format("Cannot use {}{}{} as {} because the name is already in use", node.text,
                        node.text.empty() ? "" : " ", target, alias),
            node.line);
    }
  }

  std::string in_namespace(std::string_view name) const {
    return namespace_.empty() ? std::string(name) : fmt::format("{}\\{}", namespace_, name);
  }

  const std::string* find_import(Symbol symbol, std::string_view alias) const {
    const auto found = imports_.find(key_of(symbol, alias));
    return found == imports_.end() ? nullptr : &found->second;
  }

  void declare(Symbol symbol, Node& node) {
    const std::string name = in_namespace(node.text);
    if (const std::string* import = find_import(symbol, node.text);
        import != nullptr && !same_name(*import, name)) {
      fatal(
          symbol == Symbol::Constant
              ? fmt::format("Cannot declare const {} because the name is already in use", name)
              : fmt::format("Cannot redeclare {} (previously declared as local import)",
                            symbol == Symbol::Class ? "class " + name : "function " + name + "()"),
          node.line);
    }
    declared_.insert(key_of(symbol, node.text));
    node.text = name;
  }

  void mention(Symbol symbol, Node& node) const {
    const std::string name = node.text;
    if (name.starts_with('\\')) return;
    const std::size_t split = name.find('\\');
    const bool is_bare = split == std::string::npos;
    const std::string* import =
        find_import(is_bare ? symbol : Symbol::Class, name.substr(0, split));
    if (is_relative(name)) {
      node.text = '\\' + in_namespace(name.substr(kRelativePrefix.size()));
    } else if (import != nullptr) {
      node.text = '\\' + *import + (is_bare ? "" : name.substr(split));
    } else if (!namespace_.empty()) {
      node.text = '\\' + in_namespace(name);
      if (is_bare) node.op = kWasBare;
    }
  }

  void visit(Node& node) {
    switch (node.kind) {
      case Kind::Name:
        if (!is_reserved_class_name(node.text)) mention(Symbol::Class, node);
        break;
      case Kind::Constant:
        if (same_name(node.text, "__NAMESPACE__")) {
          node = {.kind = Kind::String, .line = node.line, .text = namespace_};
        } else if (!is_special_constant(node.text)) {
          mention(Symbol::Constant, node);
        }
        break;
      case Kind::Call:
        if (!node[0].is(Kind::Name)) break;
        mention(Symbol::Function, node[0]);
        return visit(node[1]);
      case Kind::Function:
        declare(Symbol::Function, node);
        functions_.insert(runtime::lowercase(node.text));
        break;
      case Kind::ClassLike:
        if (!node.text.empty()) declare(Symbol::Class, node);
        break;
      case Kind::Const:
        for (Node& declarator : node.children) declare(Symbol::Constant, declarator);
        break;
      default: break;
    }
    for (Node& child : node.children) visit(child);
  }

  Program& program_;
  std::string namespace_;
  std::map<std::pair<Symbol, std::string>, std::string> imports_;
  std::set<std::pair<Symbol, std::string>> declared_;
  std::set<std::string> functions_;  // of the whole file
};

}  // namespace

std::optional<Node> resolve_names(Program& program, const Node& file) {
  if (!needs_resolving(file)) return std::nullopt;
  return Resolver(program).resolve(file);
}

bool was_bare_in_namespace(const Node& name) {
  return name.op == kWasBare;
}

}  // namespace offtrace::bytecode
