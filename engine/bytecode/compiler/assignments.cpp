// Compiles every form of assignment.
#include <algorithm>

#include "engine/bytecode/compiler/function_compiler.h"

namespace offtrace::bytecode {

using runtime::fatal;

Operand FunctionCompiler::assignment(const Node& node) {
  const Node& target = node[0];
  if (target.is(Kind::Array)) {
    if (!binds_references(target)) {
      const Operand source = to_temporary(expression(node[1]));
      destructure(target, source.kept());
      return source;
    }
    if (!is_place(node[1]) && !is_call(node[1])) {
      fatal("Cannot assign reference to non referenceable value", line_);
    }
    if (is_call(node[1])) runtime::refuse("destructuring a call's result by reference", line_);
    const Operand source = reference_to(node[1]);
    destructure(target, source.kept());
    const Operand result = emit_value(Opcode::Copy, source.kept()).result;
    emit(Opcode::Free, source);
    return result;
  }
  const Place place = writable_place(target, Fetch::Write);
  Operand value = expression(node[1]);
  // In `$a[0] = $a` the value is the array as it was.
  if (!place.steps.empty() && value == place.base) value = to_temporary(value);
  line_ = target.line;
  return assign(place, value);
}

// `[$a, $b] = [$b, $a]` as a statement needs no array. The values are let go of when it would be.
bool FunctionCompiler::assign_in_parallel(const Node& node) {
  const auto is_plain_list = [](const Node& list) {
    return list.is(Kind::Array) && std::ranges::all_of(list.children, [](const Node& element) {
             return element.present() && !element.is(Kind::Pair) && !element.is(Kind::Spread) &&
                    !element.is(Kind::ByReference) && !element.is(Kind::Array);
           });
  };
  if (!node.is(Kind::Assign) || !is_plain_list(node[0]) || !is_plain_list(node[1]) ||
      node[0].children.size() != node[1].children.size() || literal_value(node[1]).is_defined())
    return false;
  std::vector<Operand> values;
  for (const Node& value : node[1].children) {
    values.push_back(push_temporary());
    expression_into(values.back(), value);
  }
  for (std::size_t index = 0; index < values.size(); ++index)
    assign_to(node[0][index], values[index].kept());
  for (const Operand value : values) emit(Opcode::Free, value);
  return true;
}

Operand FunctionCompiler::assign(const Place& place, Operand value) {
  static constexpr PlaceOpcodes kAssign = {Opcode::Assign, Opcode::AssignElement,
                                           Opcode::AssignProperty, Opcode::AssignStatic};
  return finish_change(place, change(place, kAssign, Fetch::Write, value));
}

// Consumes `value`, which is a reference if the target binds any.
void FunctionCompiler::assign_to(const Node& target, Operand value) {
  const Slot top = top_;
  if (target.is(Kind::Array)) {
    destructure(target, value.kept());
    emit(Opcode::Free, value);
  } else if (target.is(Kind::ByReference)) {
    bind(writable_place(target[0], Fetch::Write), value);
  } else {
    discard(assign(writable_place(target, Fetch::Write), value));
  }
  top_ = top;
}

void FunctionCompiler::destructure(const Node& pattern, Operand source) {
  const std::vector<Node>& elements = pattern.children;
  const auto first = std::find_if(elements.begin(), elements.end(),
                                  [](const Node& element) { return element.present(); });
  if (first == elements.end()) fatal("Cannot use empty list", line_);
  const bool keyed = first->is(Kind::Pair);
  const Slot top = top_;
  for (std::size_t index = 0; index < elements.size(); ++index) {
    const Node& element = elements[index];
    if (!element.present()) {
      if (keyed) fatal("Cannot use empty array entries in keyed array assignment", line_);
      continue;
    }
    if (element.is(Kind::Spread)) fatal("Spread operator is not supported in assignments", line_);
    if (element.is(Kind::Pair) != keyed) {
      fatal("Cannot mix keyed and unkeyed array entries in assignments", line_);
    }
    const Node& target = keyed ? element[1] : element;
    const Operand key = keyed ? expression(element[0]) : constant(runtime::Value::integer(index));
    const Place part{source, {{Kind::Index, key}}};
    assign_to(target, binds_references(target) ? reference_to(part) : read(part, Fetch::List));
    top_ = top;
  }
}

Operand FunctionCompiler::assign_reference(const Node& node, bool gives_reference) {
  if (is_compiled_inline(node[1])) {
    fatal("Cannot use result of built-in function in write context", line_);
  }
  const Place place = writable_place(node[0], Fetch::Write);
  const Operand reference = reference_to(node[1]);
  // A call that returns no reference must still be seen to, when its result is bound.
  const bool shares = gives_reference && !is_call(node[1]);
  const Operand result =
      emit_value(shares ? Opcode::Reference : Opcode::Copy, reference.kept()).result;
  bind(place, reference);
  return result;
}

Operand FunctionCompiler::update(const Node& target, runtime::Operation operation,
                                 const Node* right, bool gives_old) {
  static constexpr PlaceOpcodes kUpdate = {Opcode::Update, Opcode::UpdateElement,
                                           Opcode::UpdateProperty, Opcode::UpdateStatic};
  const Place place = writable_place(target, Fetch::ReadWrite);
  Operand value = right != nullptr ? expression(*right) : Operand();
  if (!place.steps.empty() && value == place.base) value = to_temporary(value);
  if (!place.steps.empty()) line_ = target.line;
  const Offset offset = change(place, kUpdate, Fetch::ReadWrite, value);
  last().variant = static_cast<std::uint8_t>(operation);
  last().extra = gives_old ? 1 : 0;
  return finish_change(place, offset);
}

// The place's subexpressions are evaluated once, and used for both the test and the write.
Operand FunctionCompiler::assign_if_null(const Node& node) {
  const Operand result = push_temporary();
  Place target = writable_place(node[0], Fetch::Write);
  std::vector<Operand> held;
  const auto hold = [&](Operand& operand) {
    if (operand.is(Operand::Kind::Temporary))
      held.push_back(std::exchange(operand, operand.kept()));
  };
  hold(target.base);
  for (Place::Step& step : target.steps) {
    if (!step.key.present()) fatal("Cannot use [] for reading", line_);
    hold(step.key);
  }
  Label done;
  move_into(result, read(target, Fetch::Quiet));
  emit_jump(Opcode::JumpIfSet, done, result.kept());
  move_into(result, assign(target, to_temporary(expression(node[1]))));
  place(done);
  for (const Operand operand : held) emit(Opcode::Free, operand);
  top_ = result.index() + 1;
  return result;
}

}  // namespace offtrace::bytecode
