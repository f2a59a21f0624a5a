// Both arms of a short branch, and a Select for each slot that they leave different.
#include <map>

#include "engine/jit/translator/translator.h"

namespace offtrace::jit {

// No slot changes until the end, so a guard in either arm leaves before the branch.
bool Translator::choose(const Step& step) {
  const Choice& choice = *step.choice;
  std::array<std::map<bytecode::Slot, Ref>, 2> written;
  const auto read = [&](std::size_t arm, Operand operand, const Seen& seen) {
    const auto found = operand.is_slot() ? written[arm].find(operand.index()) : written[arm].end();
    return found != written[arm].end() ? found->second : value(operand, seen);
  };
  const Ref is_true = truth(value(step.pc->a, step.a));
  for (std::size_t arm = 0; arm < written.size(); ++arm) {
    for (const Choice::Effect& effect : choice.arms[arm]) {
      Ref result = read(arm, effect.left, effect.seen_left);
      if (effect.operation) {
        result = arithmetic(*effect.operation, result, read(arm, effect.right, effect.seen_right),
                            effect.seen_left, effect.seen_right);
      }
      written[arm][effect.target.index()] = result;
    }
  }

  const std::size_t if_true = step.pc->opcode == Opcode::JumpIfTrue ? 1 : 0;
  std::vector<std::pair<int, Ref>> selected;
  for (const auto& [target, before, is_needed] : choice.outcomes) {
    if (is_needed) {
      const Ref first = read(if_true, target, before);
      selected.emplace_back(slot_of(target),
                            ir_.select(is_true, first, read(1 - if_true, target, before)));
    }
    if (!target.is(Operand::Kind::Variable)) continue;
    const Ref old = prepare_to_replace(slot_of(target), before);
    if (old != Ref::None && is_counted(ir_.type_of(old)))
      throw Abort{"a slot changes its type in the loop"};
  }
  finish(step, {});
  for (const auto& [slot, result] : selected) stack_.defer(slot, result);
  return true;
}

}  // namespace offtrace::jit
