// Parts of strings and arrays. In the offsets and lengths that builtins take, a negative number
// counts from the end.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace offtrace::runtime::library {

inline constexpr std::int64_t kToTheEnd = INT64_MAX;

struct Slice {
  std::size_t start;
  std::size_t length;

  std::size_t end() const { return start + length; }
};

// The part of `size` bytes or elements that substr or array_slice would take.
constexpr Slice slice_of(std::size_t size, std::int64_t offset, std::int64_t length) {
  const auto place = [](std::int64_t count, std::int64_t limit) {
    return std::clamp<std::int64_t>(count < 0 ? limit + count : count, 0, limit);
  };
  const std::int64_t start = place(offset, static_cast<std::int64_t>(size));
  return {static_cast<std::size_t>(start),
          static_cast<std::size_t>(place(length, static_cast<std::int64_t>(size) - start))};
}

constexpr std::string_view slice_of(std::string_view text, std::int64_t offset,
                                    std::int64_t length = kToTheEnd) {
  const Slice slice = slice_of(text.size(), offset, length);
  return text.substr(slice.start, slice.length);
}

// As text.find(needle, start), with no call for one byte in a short text.
constexpr std::size_t find_text(std::string_view text, std::string_view needle,
                                std::size_t start = 0) {
  constexpr std::size_t kShortText = 16;
  if (needle.size() != 1) return text.find(needle, start);
  if (text.size() > kShortText) return text.find(needle[0], start);
  for (std::size_t at = start; at < text.size(); ++at) {
    if (text[at] == needle[0]) return at;
  }
  return std::string_view::npos;
}

}  // namespace offtrace::runtime::library
