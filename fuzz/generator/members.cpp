#include "fuzz/generator/members.h"

#include <algorithm>

#include "engine/syntax/parser.h"

namespace offtrace::fuzz {
namespace {

constexpr std::string_view kStock = R"(<?php
// The members of these three are copied into the program's own classes.
class MagicProperties {
    public function __get($name) { return $this->slots[$name] ?? null; }
    public function __set($name, $value) { $this->slots[$name] = $value; }
    public function __isset($name) { return isset($this->slots[$name]); }
    public function __unset($name) { unset($this->slots[$name]); }
}
class MagicCalls {
    public function __call($name, $arguments) { return $this->{'hidden_' . $name}(...$arguments); }
    public static function __callStatic($name, $arguments) {
        return static::{'hidden_' . $name}(...$arguments);
    }
}
// A count does not depend on the order of destruction, and still shows an object that leaks.
class Counted {
    public function __destruct() { Census::$destroyed++; }
}
class Census { public static $destroyed = 0; }

// With no constructor, an optimizer can see that an instance does not escape.
class Record { public $first = 0; public $second; }

class Box implements ArrayAccess {
    private $slots = [];
    public function offsetGet($name): mixed { return $this->slots[$name] ?? null; }
    public function offsetSet($name, $value): void { $this->slots[$name] = $value; }
    public function offsetExists($name): bool { return isset($this->slots[$name]); }
    public function offsetUnset($name): void { unset($this->slots[$name]); }
}

class Cursor implements Iterator {
    public function __construct(private array $items) {}
    public function rewind(): void { reset($this->items); }
    public function valid(): bool { return key($this->items) !== null; }
    public function current(): mixed { return current($this->items); }
    public function key(): mixed { return key($this->items); }
    public function next(): void { next($this->items); }
}

function &same(&$place) { return $place; }

function in_fiber($function, ...$arguments) {
    $fiber = new Fiber($function);
    $value = $fiber->start(...$arguments);
    while (!$fiber->isTerminated()) { $value = $fiber->resume($value); }
    return $fiber->getReturn();
}
)";

}  // namespace

Node method(std::string method_name, Nodes parameters, Nodes body) {
  Node made = function(std::move(method_name), std::move(parameters), none(), std::move(body));
  made.kind = Kind::Method;
  return with(Flag::Public, std::move(made));
}

Node this_property(std::string member) {
  return property(variable("this"), std::move(member));
}

Node class_like(std::string class_name, Node parent, Nodes interfaces, Nodes members) {
  return named(Kind::ClassLike, std::move(class_name),
               nodes(std::move(parent), list(std::move(interfaces)), list(std::move(members))));
}

Node property_declaration(Flag visibility, Node type, std::string member, Node initial) {
  Node declarators = list(nodes(declarator(std::move(member), std::move(initial))));
  return with(visibility,
              node(Kind::Properties, nodes(std::move(type), std::move(declarators), none())));
}

const Node& stock(std::string_view stock_name) {
  static const Nodes declarations = syntax::parse(kStock).children;
  return declarations.at(std::ranges::find(declarations, stock_name, &Node::text) -
                         declarations.begin());
}

void add_stock_members(Nodes& members, std::string_view stock_name) {
  const Nodes& added = stock(stock_name)[2].children;
  members.insert(members.end(), added.begin(), added.end());
}

}  // namespace offtrace::fuzz
