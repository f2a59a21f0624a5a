// Names of functions, methods and classes, which PHP compares without regard to ASCII case.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace offtrace::runtime {

constexpr char to_lower(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

inline std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& byte : result) byte = to_lower(byte);
  return result;
}

inline bool same_name(std::string_view left, std::string_view right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](char a, char b) { return to_lower(a) == to_lower(b); });
}

// `\strlen` is `strlen`.
constexpr std::string_view without_root(std::string_view name) {
  return name.starts_with('\\') ? name.substr(1) : name;
}

// The last part of a name in a namespace: `Shop\Item` gives `Item`.
constexpr std::string_view unqualified(std::string_view name) {
  return name.substr(name.rfind('\\') + 1);
}

struct NameOrder {
  using is_transparent = void;
  bool operator()(std::string_view left, std::string_view right) const {
    return std::lexicographical_compare(left.begin(), left.end(), right.begin(), right.end(),
                                        [](char a, char b) { return to_lower(a) < to_lower(b); });
  }
};

template <typename Mapped>
using NameMap = std::map<std::string, Mapped, NameOrder>;

// For variables, properties and constants, whose case matters.
template <typename Mapped>
using ExactMap = std::map<std::string, Mapped, std::less<>>;

}  // namespace offtrace::runtime
