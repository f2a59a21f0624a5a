// sort and its relatives.
#include "engine/runtime/comparison.h"
#include "engine/runtime/conversions.h"
#include "engine/runtime/library/array_builder.h"
#include "engine/runtime/library/invoker.h"
#include "engine/runtime/library/sort_order.h"
#include "engine/runtime/library/table.h"

namespace offtrace::runtime::library {
namespace {

enum class By : std::uint8_t { Value, ValueKeepingKeys, Key };
enum class Order : std::uint8_t { Ascending, Descending, Callback };
enum SortFlag : std::uint8_t { kRegular = 0, kNumeric = 1, kString = 2, kFoldCase = 8 };

int compare_by_flags(const BuiltinCall& call, const Value& left, const Value& right) {
  Context& context = call.context;
  const std::int64_t flags = call.integer_or(1, kRegular);
  if (flags == kRegular) return compare(context, left, right);
  if (flags == kNumeric) {
    const double first = to_float(context, left);
    return three_way(first, to_float(context, right));
  }
  if ((flags & ~kFoldCase) != kString) call.refuse_with("these flags");
  const Value first = to_string(context, left);
  const Value second = to_string(context, right);
  if (flags == kString) return three_way(first.text().compare(second.text()), 0);
  return three_way(lowercase(first.text()).compare(lowercase(second.text())), 0);
}

class CallbackOrder {
 public:
  explicit CallbackOrder(const BuiltinCall& call) : call_(call), ask_(call, 1, 2) {}

  // `operand` gives the value at an index.
  template <typename Operand>
  int compare(const Operand& operand, std::uint32_t left, std::uint32_t right) {
    const Value answer = ask_(operand(left), operand(right));
    if (answer.is(Type::Int)) [[likely]]
      return sign_of(answer);
    if (answer.is(Type::Bool) && !std::exchange(has_complained_, true)) {
      call_.context.deprecate(
          "{}(): Returning bool from comparison function is deprecated, return an integer less "
          "than, equal to, or greater than zero",
          call_.function->name);
    }
    // False could mean either less or equal.
    if (!answer.is(Type::Bool) || answer.as_bool()) return sign_of(answer);
    return -sign_of(ask_(operand(right), operand(left)));
  }

 private:
  int sign_of(const Value& answer) const {
    return three_way<std::int64_t>(
        answer.is(Type::Int) ? answer.as_int() : to_int(call_.context, answer), 0);
  }

  const BuiltinCall& call_;
  const Invoker ask_;
  bool has_complained_ = false;
};

template <By kBy, Order kOrder>
Value sort(const BuiltinCall& call) {
  const Value original = call[0];  // the comparisons may run code that changes the variable
  std::vector<Array::Entry> entries;
  entries.reserve(original.as_array()->size());
  for (const Array::Entry entry : *original.as_array()) entries.push_back(entry);
  const auto operand = [&](std::uint32_t index) {
    if (kBy == By::Key) return entries[index].key.to_value();
    return kOrder == Order::Callback ? entries[index].value.for_copy()
                                     : entries[index].value.deref();
  };
  std::optional<CallbackOrder> callback;
  if (kOrder == Order::Callback) callback.emplace(call);
  const bool is_regular =
      kBy != By::Key && kOrder != Order::Callback && call.integer_or(1, kRegular) == kRegular;
  const auto order_of = [&](std::uint32_t left, std::uint32_t right) {
    if (kOrder == Order::Callback && callback) return callback->compare(operand, left, right);
    // These run no code, so they need not be held.
    const Value& first = entries[left].value;
    const Value& second = entries[right].value;
    if (is_regular && first.is(Type::Int) && second.is(Type::Int))
      return three_way(first.as_int(), second.as_int());
    if (is_regular && first.is(Type::String) && second.is(Type::String) &&
        first.text().size() < Context::kBytesPerStep)
      return compare_strings(first.text(), second.text());
    return compare_by_flags(call, operand(left), operand(right));
  };
  const auto comes_after = [&](std::uint32_t left, std::uint32_t right) {
    call.context.charge_steps(1);
    const int order = order_of(left, right);
    return order == 0 ? left > right : (order > 0) != (kOrder == Order::Descending);
  };
  ArrayBuilder result(call.context);
  for (const std::uint32_t index : sort_order(entries.size(), comes_after)) {
    kBy == By::Value ? result.append(entries[index].value.for_copy()) : result.keep(entries[index]);
  }
  if (kOrder != Order::Callback && call[0].bits() != original.bits())
    call.refuse_with("a comparison that changes the array");
  if (kBy != By::Value || entries.empty()) result.array().take_next_index(*original.as_array());
  result.array().set_iteration_mark(original.as_array()->iteration_mark());
  call.assign(0, result.finish());
  return Value::boolean(true);
}

constexpr Row kSortRows[] = {
    {"sort(array &$array, int $flags = SORT_REGULAR)", sort<By::Value, Order::Ascending>},
    {"rsort(array &$array, int $flags = SORT_REGULAR)", sort<By::Value, Order::Descending>},
    {"usort(array &$array, callable $callback)", sort<By::Value, Order::Callback>},
    {"asort(array &$array, int $flags = SORT_REGULAR)",
     sort<By::ValueKeepingKeys, Order::Ascending>},
    {"arsort(array &$array, int $flags = SORT_REGULAR)",
     sort<By::ValueKeepingKeys, Order::Descending>},
    {"uasort(array &$array, callable $callback)", sort<By::ValueKeepingKeys, Order::Callback>},
    {"ksort(array &$array, int $flags = SORT_REGULAR)", sort<By::Key, Order::Ascending>},
    {"krsort(array &$array, int $flags = SORT_REGULAR)", sort<By::Key, Order::Descending>},
    {"uksort(array &$array, callable $callback)", sort<By::Key, Order::Callback>},
};

}  // namespace

Table sort_functions() {
  return kSortRows;
}

}  // namespace offtrace::runtime::library
