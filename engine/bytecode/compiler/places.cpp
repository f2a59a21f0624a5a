// Compiles the paths to variables, elements and properties, for reading and for writing.
#include "engine/bytecode/compiler/function_compiler.h"

namespace offtrace::bytecode {
namespace {

using runtime::fatal;
using runtime::Value;

bool is_write(Fetch fetch) {
  return fetch >= Fetch::Write;
}

void check_writable_base(const Node& base) {
  if (is_compiled_inline(base) || base.op == syntax::Operator::Clone) {
    fatal("Cannot use result of built-in function in write context", base.line);
  }
  if (base.is(Kind::VariableVariable)) refuse_node(base);
  if (!is_place(base) && !is_call(base)) {
    fatal("Cannot use temporary expression in write context", base.line);
  }
}

}  // namespace

FunctionCompiler::Place FunctionCompiler::evaluate_place(const Node& node, Fetch fetch) {
  line_ = node.line;
  if (is_this(node)) {
    function_.uses_this = true;
    const bool is_certain = class_ != nullptr && !function_.is_static && !function_.is_closure;
    if (is_certain) return {Operand(Operand::Kind::Kept, kContextSlot)};
    emit_value(Opcode::This).variant = static_cast<std::uint8_t>(fetch);
    return {last().result};
  }
  if (node.is(Kind::Variable)) return {variable(node.text)};
  if (node.is(Kind::StaticProperty)) {
    const Operand cls = class_reference(node[0]);
    return {cls, {{node.kind, member_name(node[1])}}};
  }
  if (!is_place(node)) return {is_call(node) ? call(node, is_write(fetch)) : expression(node)};

  if (node.has(syntax::Flag::Nullsafe)) runtime::refuse("the nullsafe operator", line_);
  if (is_write(fetch)) check_writable_base(node[0]);
  // Only a test of $this itself allows for there being none.
  Place place = evaluate_place(node[0], is_this(node[0]) ? Fetch::Read : fetch);
  if (!node[1].present() && fetch != Fetch::Write && fetch != Fetch::ReadWrite) {
    fatal(fetch == Fetch::Unset ? "Cannot use [] for unsetting" : "Cannot use [] for reading",
          line_);
  }
  if (node.is(Kind::Property) && node[1].is(Kind::Array))
    runtime::refuse("an array as the name of a property", line_);
  place.steps.push_back({node.kind, node[1].present() ? member_name(node[1]) : Operand()});
  place.steps.back().line = node[1].is(Kind::Identifier) ? node[1].line : line_;
  return place;
}

FunctionCompiler::Place FunctionCompiler::writable_place(const Node& node, Fetch fetch) {
  if (is_this(node) && fetch == Fetch::ReadWrite) return {to_temporary(expression(node))};
  if (is_this(node))
    fatal(fetch == Fetch::Unset ? "Cannot unset $this" : "Cannot re-assign $this", node.line);
  if (is_call(node)) {
    fatal(fmt::format("Can't use {} return value in write context",
                      node.is(Kind::Call) ? "function" : "method"),
          node.line);
  }
  if (node.is(Kind::VariableVariable)) refuse_node(node);
  if (!is_place(node)) fatal("Assignments can only happen to writable values", node.line);
  return evaluate_place(node, fetch);
}

Operand FunctionCompiler::read(const Place& place, Fetch fetch) {
  static constexpr PlaceOpcodes kRead = {Opcode::Copy, Opcode::ReadElement, Opcode::ReadProperty,
                                         Opcode::ReadStatic};
  Operand value = place.base;
  if (place.steps.empty() && fetch != Fetch::Read && value.is(Operand::Kind::Variable)) {
    return emit_value(Opcode::Peek, value).result;
  }
  for (const Place::Step& step : place.steps) {
    if (step.line != 0) line_ = step.line;
    const bool on_the_way = fetch != Fetch::Read && &step != &place.steps.back();
    emit_value(kRead.for_step(step.kind), value, step.key).variant =
        static_cast<std::uint8_t>(on_the_way ? Fetch::Quiet : fetch);
    value = last().result;
  }
  return value;
}

// Follows the first `steps` steps for writing, and gives the operand that the next one starts from.
// A temporary at the base stays, since the addresses point into what it holds.
Operand FunctionCompiler::walk(const Place& place, std::size_t steps, Fetch fetch) {
  static constexpr PlaceOpcodes kPlace = {Opcode::Nop, Opcode::ElementPlace, Opcode::PropertyPlace,
                                          Opcode::StaticPlace};
  Operand container = place.base.kept();
  for (std::size_t index = 0; index < steps; ++index) {
    const Place::Step& step = place.steps[index];
    PlaceUse use = PlaceUse::Reference;
    if (index + 1 < place.steps.size()) {
      use = place.steps[index + 1].kind == Kind::Index ? PlaceUse::Element : PlaceUse::Property;
    }
    const Slot top = top_;
    if (step.line != 0) line_ = step.line;
    Instruction& instruction = emit(kPlace.for_step(step.kind), container, step.key);
    top_ = top;
    instruction.variant = static_cast<std::uint8_t>(fetch);
    instruction.extra = static_cast<std::uint32_t>(use);
    instruction.result = push_temporary();
    container = instruction.result.kept();
    may_hold_place_ = may_hold_place_ || (step.kind == Kind::Property && program_.declares_get);
  }
  return container;
}

// Emits the instruction that changes the place, without a result, and gives its offset.
Offset FunctionCompiler::change(const Place& place, const PlaceOpcodes& opcodes, Fetch fetch,
                                Operand value) {
  if (place.steps.empty()) {
    emit(opcodes.variable, place.base.kept(), value);
  } else {
    const Operand container = walk(place, place.steps.size() - 1, fetch);
    if (place.steps.back().line != 0) line_ = place.steps.back().line;
    emit(opcodes.for_step(place.steps.back().kind), container, place.steps.back().key, value);
  }
  return here() - 1;
}

// Gives that instruction a result, and lets go of the place's base.
Operand FunctionCompiler::finish_change(const Place& place, Offset change) {
  const Operand result = function_.code[change].result = push_temporary();
  release_base(place);
  return result;
}

void FunctionCompiler::release_base(const Place& place) {
  if (std::exchange(may_hold_place_, false)) emit(Opcode::ReleasePlace);
  const bool is_class = !place.steps.empty() && place.steps.front().kind == Kind::StaticProperty;
  if (place.base.is(Operand::Kind::Temporary) && !is_class) emit(Opcode::Free, place.base);
}

Operand FunctionCompiler::reference_to(const Place& place) {
  emit(Opcode::Reference, walk(place, place.steps.size(), Fetch::Write));
  return finish_change(place, here() - 1);
}

// A call gives a reference only if its function returns one.
Operand FunctionCompiler::reference_to(const Node& node) {
  if (is_call(node)) return call(node, true);
  if (is_this(node)) return reference_to(Place{to_temporary(expression(node))});
  return reference_to(writable_place(node, Fetch::Write));
}

void FunctionCompiler::bind(const Place& place, Operand reference) {
  static constexpr PlaceOpcodes kBind = {Opcode::Bind, Opcode::Nop, Opcode::BindProperty,
                                         Opcode::BindStatic};
  if (!place.steps.empty() && place.steps.back().kind == Kind::Index) {
    emit(Opcode::Bind, walk(place, place.steps.size(), Fetch::Write), reference);
  } else {
    change(place, kBind, Fetch::Write, reference);
  }
  release_base(place);
}

void FunctionCompiler::unset(const Node& node) {
  static constexpr PlaceOpcodes kUnset = {Opcode::Unset, Opcode::UnsetElement,
                                          Opcode::UnsetProperty, Opcode::UnsetStatic};
  const Place place = writable_place(node, Fetch::Unset);
  change(place, kUnset, Fetch::Unset, {});
  release_base(place);
}

Operand FunctionCompiler::isset(const Node& node) {
  const Operand result = push_temporary();
  Label done;
  for (const Node& tested : node.children) {
    if (tested.is(Kind::VariableVariable)) refuse_node(tested);
    if (!is_place(tested)) {
      fatal(
          R"(Cannot use isset() on the result of an expression (you can use "null !== expression" instead))",
          line_);
    }
    const Operand value = read(tested, Fetch::Isset);
    emit(Opcode::NotIdentical, value, constant(Value::null())).result = result;
    top_ = result.index() + 1;
    if (&tested != &node.children.back()) emit_jump(Opcode::JumpIfFalse, done, result.kept());
  }
  place(done);
  return result;
}

}  // namespace offtrace::bytecode
