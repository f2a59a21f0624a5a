#include "engine/jit/ir/ranges.h"

#include <algorithm>
#include <bit>

namespace offtrace::jit {
namespace {

__extension__ using Wide = __int128;

// The least number of the form 2^n - 1 that is not below `value`.
std::int64_t all_ones_over(std::int64_t value) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(value) + 1) - 1);
}

// A guard that expects `a < b` to be false says `b <= a`, and so on.
struct Relation {
  Condition condition;
  Ref left;
  Ref right;
};

std::optional<Relation> relation_of(const Ir& guard) {
  if (guard.expected) return {{guard.condition, guard.a, guard.b}};
  switch (guard.condition) {
    case Condition::Equal: return {{Condition::NotEqual, guard.a, guard.b}};
    case Condition::NotEqual: return {{Condition::Equal, guard.a, guard.b}};
    case Condition::Less: return {{Condition::LessOrEqual, guard.b, guard.a}};
    case Condition::LessOrEqual: return {{Condition::Less, guard.b, guard.a}};
    default: return std::nullopt;
  }
}

}  // namespace

void Ranges::add(const Trace& trace, const Ir& instruction) {
  ranges_.push_back(instruction.type == Type::Int || instruction.type == Type::Bool
                        ? compute(instruction)
                        : Range());
  const bool tests = instruction.op == Op::Guard || instruction.op == Op::Branch;
  if (tests && trace[instruction.a].type == Type::Int) narrow(instruction);
}

std::optional<Range> Ranges::without_overflow(const Ir& instruction) const {
  const Range& a = (*this)[instruction.a];
  const Range& b = (*this)[instruction.b];
  Wide least = Wide{a.least} + b.least;
  Wide greatest = Wide{a.greatest} + b.greatest;
  if (instruction.op == Op::Subtract || instruction.op == Op::SubtractChecked) {
    least = Wide{a.least} - b.greatest;
    greatest = Wide{a.greatest} - b.least;
  } else if (instruction.op == Op::Multiply || instruction.op == Op::MultiplyChecked) {
    const auto corners = {Wide{a.least} * b.least, Wide{a.least} * b.greatest,
                          Wide{a.greatest} * b.least, Wide{a.greatest} * b.greatest};
    least = std::min(corners);
    greatest = std::max(corners);
  }
  if (least < INT64_MIN || greatest > INT64_MAX) return std::nullopt;
  return Range{static_cast<std::int64_t>(least), static_cast<std::int64_t>(greatest)};
}

Range Ranges::compute(const Ir& instruction) const {
  const Range& a = (*this)[instruction.a];
  const Range& b = (*this)[instruction.b];
  if (instruction.is_constant()) return {instruction.immediate, instruction.immediate};
  if (instruction.type == Type::Bool) return {0, 1};
  switch (instruction.op) {
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::AddChecked:
    case Op::SubtractChecked:
    case Op::MultiplyChecked: return without_overflow(instruction).value_or(Range());
    case Op::And:
      if (a.least < 0 && b.least < 0) return {};
      return {0,
              std::min(a.least < 0 ? INT64_MAX : a.greatest, b.least < 0 ? INT64_MAX : b.greatest)};
    case Op::Or:
    case Op::Xor:
      if (a.least < 0 || b.least < 0) return {};
      return {0, all_ones_over(std::max(a.greatest, b.greatest))};
    case Op::Remainder:
      if (b.least <= 0) return {};
      return {a.least < 0 ? 1 - b.greatest : 0, b.greatest - 1};  // its sign is the dividend's
    case Op::ShiftRight:
      if (b.least != b.greatest)
        return {std::min<std::int64_t>(a.least, 0), std::max<std::int64_t>(a.greatest, 0)};
      return {a.least >> (b.least & 63), a.greatest >> (b.least & 63)};
    case Op::Minimum: return {std::min(a.least, b.least), std::min(a.greatest, b.greatest)};
    case Op::Maximum: return {std::max(a.least, b.least), std::max(a.greatest, b.greatest)};
    case Op::Select: {
      const Range& c = (*this)[instruction.c];
      const Range& d = (*this)[instruction.d];
      return {std::min(c.least, d.least), std::max(c.greatest, d.greatest)};
    }
    case Op::BoolToInt: return {0, 1};
    case Op::LoadByte: return {0, UINT8_MAX};
    case Op::Load32: return {0, UINT32_MAX};
    default: return {};
  }
}

void Ranges::narrow(const Ir& guard) {
  const std::optional<Relation> relation = relation_of(guard);
  if (!relation || relation->condition == Condition::NotEqual) return;
  Range left = (*this)[relation->left];
  Range right = (*this)[relation->right];
  if (relation->condition == Condition::Equal) {
    left = right = {std::max(left.least, right.least), std::min(left.greatest, right.greatest)};
  } else {
    if (relation->condition == Condition::Below) {
      if (right.least < 0) return;
      left.least = std::max<std::int64_t>(left.least, 0);
    }
    const int gap = relation->condition == Condition::LessOrEqual ? 0 : 1;
    if (Wide{left.least} + gap > right.greatest) return;  // the guard can never pass
    left.greatest = std::min(left.greatest, right.greatest - gap);
    right.least = std::max(right.least, left.least + gap);
  }
  if (left.least > left.greatest) return;
  ranges_[index_of(relation->left)] = left;
  ranges_[index_of(relation->right)] = right;
}

bool Ranges::proves(const Ir& guard) const {
  const std::optional<Relation> relation = relation_of(guard);
  if (!relation) return false;
  const Range& left = (*this)[relation->left];
  const Range& right = (*this)[relation->right];
  switch (relation->condition) {
    case Condition::NotEqual: return left.greatest < right.least || right.greatest < left.least;
    case Condition::Less: return left.greatest < right.least;
    case Condition::LessOrEqual: return left.greatest <= right.least;
    case Condition::Below: return left.least >= 0 && left.greatest < right.least;
    default: return left.least == right.greatest && left.greatest == right.least;
  }
}

}  // namespace offtrace::jit
