// The algorithms of std::ranges that we use, for libc++ 14, which has none. OSS-Fuzz's own libc++
// is newer, but this lets its build be tried on Debian 12.
#pragma once

#include <version>

#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION < 15000 && __cplusplus >= 202002L

#include <algorithm>
#include <functional>

namespace std::ranges {

template <typename Function, typename Projection>
constexpr auto projected_call(Function& function, Projection& projection) {
  return [&](auto&&... items) { return std::invoke(function, std::invoke(projection, items)...); };
}

#define WITH_PREDICATE(name)                                                                \
  template <typename Range, typename Predicate, typename Projection = identity>             \
  constexpr auto name(Range&& range, Predicate test, Projection projection = {}) {          \
    return std::name(std::begin(range), std::end(range), projected_call(test, projection)); \
  }
#define WITH_ORDER(name)                                                                     \
  template <typename Range, typename Order = std::less<>, typename Projection = identity>    \
  constexpr auto name(Range&& range, Order order = {}, Projection projection = {}) {         \
    return std::name(std::begin(range), std::end(range), projected_call(order, projection)); \
  }
#define WITH_VALUE(name)                                                               \
  template <typename Range, typename Value, typename Projection = identity>            \
  constexpr auto name(Range&& range, const Value& value, Projection projection = {}) { \
    return ranges::name##_if(                                                          \
        range, [&](const auto& item) { return item == value; }, projection);           \
  }
WITH_PREDICATE(all_of)
WITH_PREDICATE(any_of)
WITH_PREDICATE(none_of)
WITH_PREDICATE(count_if)
WITH_PREDICATE(find_if)
WITH_ORDER(max_element)
WITH_ORDER(min_element)
WITH_ORDER(sort)
WITH_ORDER(stable_sort)
WITH_VALUE(count)
WITH_VALUE(find)
#undef WITH_PREDICATE
#undef WITH_ORDER
#undef WITH_VALUE

template <typename Range, typename Value>
constexpr bool binary_search(Range&& range, const Value& value) {
  return std::binary_search(std::begin(range), std::end(range), value);
}

template <typename Range, typename Value, typename Projection = identity>
constexpr auto lower_bound(Range&& range, const Value& value, std::less<> order = {},
                           Projection projection = {}) {
  return std::partition_point(std::begin(range), std::end(range), [&](const auto& item) {
    return order(std::invoke(projection, item), value);
  });
}

template <typename Range, typename Output>
constexpr void move(Range&& range, Output output) {
  std::move(std::begin(range), std::end(range), output);
}

}  // namespace std::ranges

#endif
