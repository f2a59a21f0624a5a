// Enumerators by their names.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

namespace offtrace::support {

// `names` has one for each enumerator, in order.
template <typename Enum>
constexpr std::optional<Enum> find_named(std::span<const std::string_view> names,
                                         std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt
                              : std::optional(static_cast<Enum>(found - names.begin()));
}

}  // namespace offtrace::support
