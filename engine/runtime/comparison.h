// PHP's `===`, `==` and ordering. None of these takes a reference.
#pragma once

#include "engine/runtime/context.h"

namespace offtrace::runtime {

bool identical(Context& context, const Value& left, const Value& right);

// -1, 0 or 1, as `<=>`. Values that have no order, such as NAN, give 1 both ways round, which is
// why `a > b` has to be asked as `b < a`.
int compare(Context& context, const Value& left, const Value& right);

template <typename Number>
constexpr int three_way(Number left, Number right) {
  if (left == right) return 0;
  return left < right ? -1 : 1;
}

int compare_longer_strings(std::string_view left, std::string_view right);

// Two strings, as numbers if both are numeric. Single digits are in the order of their bytes.
inline int compare_strings(std::string_view left, std::string_view right) {
  if (left.size() != 1 || right.size() != 1) return compare_longer_strings(left, right);
  return three_way<unsigned char>(left[0], right[0]);
}

}  // namespace offtrace::runtime
