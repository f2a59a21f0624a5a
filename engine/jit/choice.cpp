#include "engine/jit/choice.h"

#include <algorithm>
#include <map>

namespace offtrace::jit {
namespace {

using bytecode::Instruction;
using bytecode::Opcode;
using bytecode::Operand;
using runtime::Operation;
using runtime::Value;

// An arm costs its time whichever way the branch goes.
constexpr std::size_t kLongestArm = 6;

std::optional<Choice::Effect> effect_of(const Instruction& instruction) {
  const auto& [result, a, b] = std::tie(instruction.result, instruction.a, instruction.b);
  if (is_arithmetic(instruction.opcode)) return {{result, operation_of(instruction.opcode), a, b}};
  if (instruction.opcode == Opcode::Copy) return {{result, std::nullopt, a}};
  if (result.present() || !a.is(Operand::Kind::Variable)) return std::nullopt;
  if (instruction.opcode == Opcode::Assign) return {{a, std::nullopt, b}};
  if (instruction.opcode == Opcode::Update) return {{a, instruction.operation(), a, b}};
  return std::nullopt;
}

// The instructions from `pc` on that could be part of an arm, and the one after them.
std::vector<const Instruction*> path_from(const Instruction* pc) {
  std::vector<const Instruction*> path;
  path.reserve(kLongestArm + 1);
  path.push_back(pc);
  while (path.size() <= kLongestArm && (pc->opcode == Opcode::Jump || effect_of(*pc)))
    path.push_back(pc = pc->opcode == Opcode::Jump ? pc->target() : pc + 1);
  return path;
}

// Whether it is quick, and is compiled with no guard but the one against overflow. The branch may
// be what keeps a divisor from being 0.
bool is_worth_speculating(const Choice::Effect& effect, const Value& right, const Value& result) {
  const bool is_by_constant = effect.right.is(Operand::Kind::Constant) && right.is(Type::Int);
  const bool has_overflowed =
      effect.seen_left.is(Type::Int) && !right.is(Type::Float) && !result.is(Type::Int);
  if (!result.is_defined() || has_overflowed) return false;
  switch (*effect.operation) {
    case Operation::Divide: return false;
    case Operation::Modulo: return is_by_constant && right.as_int() > 0;
    case Operation::ShiftLeft:
    case Operation::ShiftRight: return is_by_constant && right.bits() < 64;
    default: return true;
  }
}

// Runs an arm without changing the frame.
class DryRun {
 public:
  explicit DryRun(const interp::Machine& machine) : machine_(machine) {}

  const Value& operator[](Operand operand) const {
    const auto found = operand.is_slot() ? written_.find(operand.index()) : written_.end();
    return found != written_.end() ? found->second : machine_.slot(operand);
  }
  bool writes(Operand slot) const { return written_.contains(slot.index()); }

  bool run(Choice::Effect& effect) {
    Value result = (*this)[effect.left];
    effect.seen_left = see(result);
    if (effect.operation) {
      const Value right = effect.right.present() ? (*this)[effect.right] : Value::integer(1);
      effect.seen_right = see(right);
      result = operate_on_numbers(*effect.operation, result, right);
      if (!is_worth_speculating(effect, right, result)) return false;
    }
    // A bool would only be branched on next.
    if (!result.is_number() || (*this)[effect.target].is_counted()) return false;
    written_[effect.target.index()] = result;
    return true;
  }

 private:
  const interp::Machine& machine_;
  std::map<bytecode::Slot, Value> written_;
};

bool add_outcomes(Compilation& compilation, const interp::Machine& machine,
                  const std::array<DryRun, 2>& runs, Choice& choice) {
  const bytecode::Function& function = interp::function_of(machine.cursor.frame);
  const bytecode::SlotTable& live = compilation.live_slots(function);
  for (const std::vector<Choice::Effect>& arm : choice.arms) {
    for (const Choice::Effect& effect : arm) {
      const Operand target = effect.target;
      if (std::ranges::count(choice.outcomes, target, &Choice::Outcome::target) > 0) continue;
      const bool is_needed = live.has(function.offset_of(choice.join), target.index());
      const bool has_both =
          target.is(Operand::Kind::Variable) || (runs[0].writes(target) && runs[1].writes(target));
      if (is_needed && (!has_both || runs[0][target].type() != runs[1][target].type()))
        return false;
      choice.outcomes.push_back({target, see(machine.slot(target)), is_needed});
    }
  }
  return true;
}

}  // namespace

std::unique_ptr<Choice> find_choice(Compilation& compilation, const interp::Machine& machine) {
  const Instruction& branch = *machine.cursor.pc;
  if (branch.opcode != Opcode::JumpIfTrue && branch.opcode != Opcode::JumpIfFalse) return nullptr;
  if (compilation.settings.hot_branch == 0 || compilation.settings.select == 0) return nullptr;
  const Value& tested = machine.slot(branch.a);
  if (!tested.is(Type::Bool) && !tested.is(Type::Int)) return nullptr;
  const std::array paths = {path_from(&branch + 1), path_from(branch.target())};
  const auto join = std::ranges::find_first_of(paths[0], paths[1]);
  if (join == paths[0].end()) return nullptr;

  auto choice = std::make_unique<Choice>(Choice{.join = *join});
  std::array runs = {DryRun(machine), DryRun(machine)};
  for (std::size_t arm = 0; arm < paths.size(); ++arm) {
    for (auto pc = paths[arm].begin(); *pc != *join; ++pc) {
      std::optional<Choice::Effect> effect = effect_of(**pc);
      if (!effect) continue;
      if (!runs[arm].run(*effect)) return nullptr;
      choice->arms[arm].push_back(*effect);
    }
  }
  return add_outcomes(compilation, machine, runs, *choice) ? std::move(choice) : nullptr;
}

bool is_hot_branch(const Compilation& compilation, const Instruction& branch) {
  return compilation.settings.hot_branch == 1 || compilation.hot_branches.contains(&branch);
}

}  // namespace offtrace::jit
