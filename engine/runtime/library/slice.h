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

// As text.find(needle, start), which compares even a needle of one byte with a call of memcmp().
constexpr std::size_t find_text(std::string_view text, std::string_view needle,
                                std::size_t start = 0) {
  return needle.size() == 1 ? text.find(needle[0], start) : text.find(needle, start);
}

}  // namespace offtrace::runtime::library
