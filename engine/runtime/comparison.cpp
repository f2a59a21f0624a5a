#include "engine/runtime/comparison.h"

#include <algorithm>
#include <cmath>

#include "engine/runtime/conversions.h"
#include "engine/runtime/numbers.h"

namespace offtrace::runtime {
namespace {

constexpr int kUnordered = 1;

// One level of a comparison, which must not be inside the same left side already.
class Inside {
 public:
  Inside(Context& context, const Value& left) : nesting_(context), path_(context.being_compared) {
    if (std::find(path_.begin(), path_.end(), left.as_counted()) != path_.end()) {
      context.error("Nesting level too deep - recursive dependency?");
    }
    path_.push_back(left.as_counted());
  }
  ~Inside() { path_.pop_back(); }
  Inside(const Inside&) = delete;
  Inside& operator=(const Inside&) = delete;

 private:
  Context::Nesting nesting_;
  std::vector<const Counted*>& path_;
};

int compare_bytes(std::string_view left, std::string_view right) {
  if (!left.empty() && !right.empty() && left[0] != right[0])
    return three_way<unsigned char>(left[0], right[0]);
  return three_way(left.compare(right), 0);
}

int compare_numbers(const Value& left, const Value& right) {
  if (left.is(Type::Int) && right.is(Type::Int)) return three_way(left.as_int(), right.as_int());
  return three_way(left.as_double(), right.as_double());
}

int compare_number_with_string(Context& context, const Value& number, std::string_view text) {
  if (const Value other = parse_numeric(text); other.is_defined()) {
    return compare_numbers(number, other);
  }
  return compare_bytes(to_string(context, number).text(), text);
}

int compare_arrays(Context& context, const Value& left, const Value& right) {
  if (left.bits() == right.bits()) return 0;
  const Inside inside(context, left);
  const Value held[] = {left, right};  // a conversion below may run PHP code
  const Array& other = *held[1].as_array();
  if (const int order = three_way(left.as_array()->size(), other.size())) return order;
  context.charge_steps(1 + other.size() / 16);
  for (const Array::Entry entry : *held[0].as_array()) {
    const Value* match = other.find(entry.key);
    if (match == nullptr) return kUnordered;
    if (const int order = compare(context, entry.value.deref(), match->deref())) return order;
  }
  return 0;
}

// Only closures that were made from the same named function or method are equal.
bool are_same_callback(const Object& left, const Object& right) {
  const auto agree = [&](ClosureSlot slot) {
    return left.slots()[slot].bits() == right.slots()[slot].bits();
  };
  return !left.slots()[kClosureFunction].as_address<const Callable>()->is_closure &&
         agree(kClosureFunction) && agree(kClosureContext);
}

// Properties by their full names, with those that have no value left out.
int compare_objects(Context& context, const Value& left, const Value& right) {
  if (left.bits() == right.bits()) return 0;
  const Object& first = *left.as_object();
  const Object& second = *right.as_object();
  if (first.cls != second.cls) return kUnordered;
  if (first.cls->is_closure) return are_same_callback(first, second) ? 0 : kUnordered;
  const Inside inside(context, left);
  if (first.dynamic_properties.is_defined() || second.dynamic_properties.is_defined()) {
    return compare_arrays(context, to_array(context, left), to_array(context, right));
  }
  context.charge_steps(1);
  const Value held[] = {left, right};
  for (std::size_t slot = 0; slot < first.slot_count; ++slot) {
    const Value& mine = first.slots()[slot].deref();
    const Value& theirs = second.slots()[slot].deref();
    if (mine.is_defined() != theirs.is_defined()) return kUnordered;
    if (const int order = compare(context, mine, theirs)) return order;
  }
  return 0;
}

// What an object stands for beside a number or a string, or Undefined if it is simply greater.
Value object_like(Context& context, const Value& object, Type other) {
  if (other == Type::Int || other == Type::Float) {
    context.report(Level::Notice, fmt::format("Object of class {} could not be converted to {}",
                                              type_name(object), name_of(other)));
    return Value::integer(1);
  }
  const bool stringable = object.as_object()->cls->magic(Magic::ToString) != nullptr;
  return other == Type::String && stringable ? to_string(context, object) : Value();
}

bool is_nan(const Value& value) {
  return value.is(Type::Float) && std::isnan(value.as_float());
}

}  // namespace

bool identical(Context& context, const Value& left, const Value& right) {
  if (left.type() != right.type()) return false;
  if (left.is(Type::Float)) return left.as_float() == right.as_float();
  if (!left.is_set() || left.bits() == right.bits()) return true;
  if (left.is(Type::String)) return left.as_string()->equals(*right.as_string());
  if (!left.is(Type::Array) || left.as_array()->size() != right.as_array()->size()) return false;
  if (left.as_array()->size() == 0) return true;

  const Inside inside(context, left);
  context.charge_steps(1 + left.as_array()->size() / 16);
  Array::Iterator other = right.as_array()->begin();
  for (const Array::Entry entry : *left.as_array()) {
    if (!identical(context, entry.key.to_value(), (*other).key.to_value()) ||
        !identical(context, entry.value.deref(), (*other).value.deref())) {
      return false;
    }
    ++other;
  }
  return true;
}

int compare_longer_strings(std::string_view left, std::string_view right) {
  // No number starts with a letter.
  const auto is_word = [](std::string_view text) { return text.empty() || text[0] > '9'; };
  if (is_word(left) || is_word(right)) return compare_bytes(left, right);
  const NumericPrefix first = parse_numeric_prefix(left);
  if (!first.is_whole) return compare_bytes(left, right);
  const NumericPrefix second = parse_numeric_prefix(right);
  if (!second.is_whole) return compare_bytes(left, right);

  // Digits that a float cannot tell apart are compared as text.
  const double a = first.number.as_double();
  const double b = second.number.as_double();
  if (a == b && (std::isinf(a) || (first.overflowed && second.overflowed))) {
    return compare_bytes(left, right);
  }
  if (first.overflowed && second.number.is(Type::Int)) return a < 0 ? -1 : 1;
  if (second.overflowed && first.number.is(Type::Int)) return b < 0 ? 1 : -1;
  return compare_numbers(first.number, second.number);
}

int compare(Context& context, const Value& left, const Value& right) {
  if (left.is_number() && right.is_number()) return compare_numbers(left, right);
  if (left.type() == right.type()) {
    if (left.is(Type::String)) return compare_strings(left.text(), right.text());
    if (left.is(Type::Array)) return compare_arrays(context, left, right);
    if (left.is(Type::Object)) return compare_objects(context, left, right);
  }
  if (!left.is_set() && right.is(Type::String)) return right.text().empty() ? 0 : -1;
  if (!right.is_set() && left.is(Type::String)) return left.text().empty() ? 0 : 1;
  if (left.type() <= Type::Bool || right.type() <= Type::Bool) {
    return three_way(is_truthy(left), is_truthy(right));
  }
  if (left.is(Type::Object) || right.is(Type::Object)) {
    const bool on_left = left.is(Type::Object);
    const Value other = on_left ? right : left;
    const Value stand_in = object_like(context, on_left ? left : right, other.type());
    if (!stand_in.is_defined()) return on_left ? 1 : -1;
    return on_left ? compare(context, stand_in, other) : compare(context, other, stand_in);
  }
  if (left.is(Type::Array)) return 1;
  if (right.is(Type::Array)) return -1;
  if (is_nan(left) || is_nan(right)) return kUnordered;
  return left.is_number() ? compare_number_with_string(context, left, right.text())
                          : -compare_number_with_string(context, right, left.text());
}

}  // namespace offtrace::runtime
