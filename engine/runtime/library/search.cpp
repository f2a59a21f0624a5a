// Builtins that measure, compare and search strings.
#include <bitset>

#include "engine/runtime/comparison.h"
#include "engine/runtime/library/slice.h"
#include "engine/runtime/library/table.h"

namespace offtrace::runtime::library {
namespace {

enum class Case : std::uint8_t { Exact, Folded };
constexpr std::size_t kMissing = std::string_view::npos;

template <Case kCase>
auto folded(const Value& text) {
  if constexpr (kCase == Case::Exact) {
    return text.text();
  } else {
    return lowercase(text.text());
  }
}

// The difference of the first bytes that differ, or else the order of the lengths.
Value difference(std::string_view left, std::string_view right, Case how) {
  const auto code = [how](char byte) {
    return static_cast<unsigned char>(how == Case::Exact ? byte : to_lower(byte));
  };
  for (std::size_t at = 0; at < std::min(left.size(), right.size()); ++at) {
    if (const int gap = code(left[at]) - code(right[at])) return Value::integer(gap);
  }
  return Value::integer(three_way(left.size(), right.size()));
}

std::size_t length_argument(const BuiltinCall& call, std::size_t index) {
  const std::int64_t length = call.integer_or(index, kToTheEnd);
  if (length < 0) call.reject(index, "must be greater than or equal to 0");
  return length;
}

template <Case kCase>
Value compare_prefixes(const BuiltinCall& call) {
  const std::size_t length = length_argument(call, 2);
  return difference(call[0].text().substr(0, length), call[1].text().substr(0, length), kCase);
}

Value substr_compare(const BuiltinCall& call) {
  const std::size_t length = length_argument(call, 3);
  if (length == 0) return Value::integer(0);
  if (call[2].as_int() > std::ssize(call[0].text())) {
    call.reject(2, "must be contained in argument #1 ($haystack)");
  }
  return difference(slice_of(call[0].text(), call[2].as_int()).substr(0, length),
                    call[1].text().substr(0, length), call.flag(4) ? Case::Folded : Case::Exact);
}

template <bool kInside>
Value span_length(const BuiltinCall& call) {
  std::bitset<256> listed;
  for (const char byte : call[1].text()) listed.set(static_cast<unsigned char>(byte));
  const std::string_view text =
      slice_of(call[0].text(), call.integer_or(2, 0), call.integer_or(3, kToTheEnd));
  std::size_t length = 0;
  while (length < text.size() && listed[static_cast<unsigned char>(text[length])] == kInside) {
    ++length;
  }
  return size_value(length);
}

// Argument `index` as a position in `size` bytes.
std::size_t position_argument(const BuiltinCall& call, std::size_t index, std::int64_t size) {
  const std::int64_t offset = call.integer_or(index, 0);
  if (offset > size || offset < -size) {
    call.reject(index, "must be contained in argument #1 ($haystack)");
  }
  return offset < 0 ? size + offset : offset;
}

// At worst, a search compares the whole needle at every position.
void charge_search(const BuiltinCall& call) {
  call.context.charge_bytes(call[0].text().size() * (call[1].text().size() / 64));
}

template <Case kCase>
std::size_t find_first(const BuiltinCall& call, std::size_t start = 0) {
  charge_search(call);
  return find_text(folded<kCase>(call[0]), folded<kCase>(call[1]), start);
}

template <Case kCase>
Value first_position(const BuiltinCall& call) {
  const std::size_t found =
      find_first<kCase>(call, position_argument(call, 2, std::ssize(call[0].text())));
  return found == kMissing ? failure() : size_value(found);
}

template <Case kCase>
Value last_position(const BuiltinCall& call) {
  const std::size_t limit = position_argument(call, 2, std::ssize(call[0].text()));
  const bool from_end = call.integer_or(2, 0) < 0;
  charge_search(call);
  const std::size_t found =
      folded<kCase>(call[0]).rfind(folded<kCase>(call[1]), from_end ? limit : kMissing);
  return found == kMissing || (!from_end && found < limit) ? failure() : size_value(found);
}

Value part_around(const BuiltinCall& call, std::size_t found) {
  if (found == kMissing) return failure();
  const std::string_view text = call[0].text();
  return Value::string(call.flag(2) ? text.substr(0, found) : text.substr(found));
}

template <Case kCase>
Value from_first(const BuiltinCall& call) {
  return part_around(call, find_first<kCase>(call));
}

Value strrchr(const BuiltinCall& call) {
  return part_around(call, call[0].text().rfind(call[1].text().empty() ? '\0' : call[1].text()[0]));
}

Value substr_count(const BuiltinCall& call) {
  const std::string_view needle = call[1].text();
  if (needle.empty()) call.reject(1, "must not be empty");
  std::string_view text = call[0].text();
  text.remove_prefix(position_argument(call, 2, std::ssize(text)));
  if (call.is_set(3)) text = text.substr(0, position_argument(call, 3, std::ssize(text)));
  charge_search(call);
  std::size_t count = 0;
  for (auto at = text.find(needle); at != kMissing; at = text.find(needle, at + needle.size())) {
    ++count;
  }
  return size_value(count);
}

constexpr Row kSearchRows[] = {
    {"strlen(string $string)",
     [](const BuiltinCall& call) { return size_value(call[0].text().size()); }},
    {"strcmp(string $string1, string $string2)", compare_prefixes<Case::Exact>},
    {"strcasecmp(string $string1, string $string2)", compare_prefixes<Case::Folded>},
    {"strncmp(string $string1, string $string2, int $length)", compare_prefixes<Case::Exact>},
    {"strncasecmp(string $string1, string $string2, int $length)", compare_prefixes<Case::Folded>},
    {"substr_compare(string $haystack, string $needle, int $offset, ?int $length = null, "
     "bool $case_insensitive = false)",
     substr_compare},
    {"strspn(string $string, string $characters, int $offset = 0, ?int $length = null)",
     span_length<true>},
    {"strcspn(string $string, string $characters, int $offset = 0, ?int $length = null)",
     span_length<false>},
    {"strpos(string $haystack, string $needle, int $offset = 0)", first_position<Case::Exact>},
    {"stripos(string $haystack, string $needle, int $offset = 0)", first_position<Case::Folded>},
    {"strrpos(string $haystack, string $needle, int $offset = 0)", last_position<Case::Exact>},
    {"strripos(string $haystack, string $needle, int $offset = 0)", last_position<Case::Folded>},
    {"strstr(string $haystack, string $needle, bool $before_needle = false)",
     from_first<Case::Exact>},
    {"stristr(string $haystack, string $needle, bool $before_needle = false)",
     from_first<Case::Folded>},
    {"strrchr(string $haystack, string $needle, bool $before_needle = false)", strrchr},
    {"substr_count(string $haystack, string $needle, int $offset = 0, ?int $length = null)",
     substr_count},
    {"str_contains(string $haystack, string $needle)",
     [](const BuiltinCall& call) {
       return Value::boolean(find_first<Case::Exact>(call) != kMissing);
     }},
    {"str_starts_with(string $haystack, string $needle)",
     [](const BuiltinCall& call) {
       return Value::boolean(call[0].text().starts_with(call[1].text()));
     }},
    {"str_ends_with(string $haystack, string $needle)",
     [](const BuiltinCall& call) {
       return Value::boolean(call[0].text().ends_with(call[1].text()));
     }},
};

}  // namespace

Table search_functions() {
  return kSearchRows;
}

}  // namespace offtrace::runtime::library
