// Builtins that cut, join, pad and change the case of strings.
#include <algorithm>
#include <bitset>

#include "engine/runtime/conversions.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/library/slice.h"
#include "engine/runtime/library/table.h"
#include "engine/runtime/library/text_builder.h"

namespace offtrace::runtime::library {
namespace {

using namespace std::string_view_literals;

constexpr char to_upper(char byte) {
  return byte >= 'a' && byte <= 'z' ? static_cast<char>(byte - 'a' + 'A') : byte;
}

// The bytes of a list such as "0..9_".
class ByteSet {
 public:
  ByteSet(const BuiltinCall& call, std::string_view list) {
    while (!list.empty()) {
      const bool is_range =
          list.size() > 3 && list.substr(1, 2) == ".." && code(list[3]) >= code(list[0]);
      if (!is_range && list.starts_with("..")) call.refuse_with("a malformed '..' range");
      for (unsigned byte = code(list[0]); byte <= code(list[is_range ? 3 : 0]); ++byte)
        bits_.set(byte);
      list.remove_prefix(is_range ? 4 : 1);
    }
  }
  bool has(char byte) const { return bits_[code(byte)]; }

 private:
  static unsigned code(char byte) { return static_cast<unsigned char>(byte); }
  std::bitset<256> bits_;
};

template <bool kLeft, bool kRight>
Value trim(const BuiltinCall& call) {
  static const ByteSet kWhiteSpace(call, " \n\r\t\v\0"sv);
  const ByteSet unwanted = call.is_set(1) ? ByteSet(call, call[1].text()) : kWhiteSpace;
  std::string_view text = call[0].text();
  while (kLeft && !text.empty() && unwanted.has(text.front())) text.remove_prefix(1);
  while (kRight && !text.empty() && unwanted.has(text.back())) text.remove_suffix(1);
  return text.size() == call[0].text().size() ? call[0] : Value::string(text);
}

template <char (*kChange)(char), std::size_t kCount = SIZE_MAX>
Value change_bytes(const BuiltinCall& call) {
  const std::string_view text = call[0].text();
  const std::size_t end = std::min(text.size(), kCount);
  std::size_t at = 0;
  while (at < end && kChange(text[at]) == text[at]) ++at;
  if (at == end) return call[0];  // which may have its hash already
  String* changed = Heap::current().allocate_string(text.size());
  copy_bytes(text, changed->bytes());
  for (; at < end; ++at) changed->bytes()[at] = kChange(text[at]);
  return Value::adopt(changed);
}

char rotate_letter(char byte) {
  const char lower = to_lower(byte);
  if (lower < 'a' || lower > 'z') return byte;
  return static_cast<char>(lower < 'n' ? byte + 13 : byte - 13);
}

Value ucwords(const BuiltinCall& call) {
  const ByteSet separators(call, call.text_or(1, " \t\r\n\f\v"));
  std::string text(call[0].text());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at == 0 || separators.has(text[at - 1])) text[at] = to_upper(text[at]);
  }
  return Value::string(text);
}

Value strrev(const BuiltinCall& call) {
  String* reversed = Heap::current().allocate_string(call[0].text().size());
  std::ranges::reverse_copy(call[0].text(), reversed->bytes());
  return Value::adopt(reversed);
}

void fill(std::span<char> target, std::string_view pattern) {
  if (pattern.size() == 1 && !target.empty()) return void(std::ranges::fill(target, pattern[0]));
  for (std::size_t at = 0; at < target.size(); at += pattern.size()) {
    copy_bytes(pattern.substr(0, target.size() - at), target.data() + at);
  }
}

Value str_repeat(const BuiltinCall& call) {
  if (call[1].as_int() < 0) call.reject(1, "must be greater than or equal to 0");
  std::size_t length = 0;
  if (__builtin_mul_overflow(call[0].text().size(), call[1].as_int(), &length)) length = SIZE_MAX;
  Value result = Value::adopt(Heap::current().allocate_string(length));
  call.context.charge_bytes(length);
  fill({result.as_string()->bytes(), length}, call[0].text());
  return result;
}

Value str_pad(const BuiltinCall& call) {
  enum Side : std::uint8_t { kLeft, kRight, kBoth };
  const std::string_view text = call[0].text();
  if (call[1].as_int() <= std::ssize(text)) return call[0];
  const std::string_view padding = call.text_or(2, " ");
  const std::int64_t side = call.integer_or(3, kRight);
  if (padding.empty()) call.reject(2, "must not be empty");
  if (side < kLeft || side > kBoth) {
    call.reject(3, "must be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH");
  }
  const std::size_t length = call[1].as_int();
  const std::size_t before = side == kRight ? 0 : (length - text.size()) / (side == kBoth ? 2 : 1);
  Value result = Value::adopt(Heap::current().allocate_string(length));
  call.context.charge_bytes(length);
  const std::span<char> bytes(result.as_string()->bytes(), length);
  fill(bytes.first(before), padding);
  copy_bytes(text, bytes.data() + before);
  fill(bytes.subspan(before + text.size()), padding);
  return result;
}

Value implode(const BuiltinCall& call) {
  if (!call.is_set(1) && !call[0].is(Type::Array)) {
    call.context.type_error(
        "{}(): If argument #1 ($separator) is of type string, argument #2 ($array) must be of "
        "type array, null given",
        call.function->name);
  }
  if (call.is_set(1) && call[0].is(Type::Array)) call.reject_type(0, "string");
  TextBuilder out(call.context);
  const std::string_view glue = call.is_set(1) ? call[0].text() : "";
  std::string_view separator;
  for (const Array::Entry entry : call.array(call.is_set(1) ? 1 : 0)) {
    const Value& piece = entry.value.deref();
    out << std::exchange(separator, glue);
    piece.is(Type::String) ? out << piece.text()
                           : out << to_string(call.context, Value(piece)).text();
  }
  return out.value();
}

Value explode(const BuiltinCall& call) {
  constexpr std::uint32_t kUsualPieces = 8;
  const std::string_view separator = call[0].text();
  if (separator.empty()) call.reject(0, "must not be empty");
  const std::int64_t limit = call.integer_or(2, INT64_MAX);
  std::string_view rest = call[1].text();
  Value result = Value::adopt(Array::make(kUsualPieces));
  Array& pieces = *result.as_array();
  while (limit < 0 || pieces.size() + 1 < limit) {
    const std::size_t end = find_text(rest, separator);
    if (end == std::string_view::npos) break;
    pieces.append(Value::string(rest.substr(0, end)));
    rest.remove_prefix(end + separator.size());
  }
  pieces.append(Value::string(rest));
  call.context.charge_elements(pieces.size());
  for (std::int64_t dropped = limit; dropped < 0 && pieces.size() > 0; ++dropped) pieces.pop();
  return result;
}

Value str_split(const BuiltinCall& call) {
  const std::int64_t length = call.integer_or(1, 1);
  if (length < 1) call.reject(1, "must be greater than 0");
  const std::string_view text = call[0].text();
  call.context.charge_elements(text.size() / length);
  Value result = Value::adopt(Array::make(text.size() / length));
  for (std::size_t at = 0; at < text.size(); at += length) {
    result.as_array()->append(Value::string(text.substr(at, length)));
  }
  return result;
}

Value chunk_split(const BuiltinCall& call) {
  const std::int64_t length = call.integer_or(1, 76);
  if (length < 1) call.reject(1, "must be greater than 0");
  TextBuilder out(call.context);
  for (std::size_t at = 0; at == 0 || at < call[0].text().size(); at += length) {
    out << call[0].text().substr(at, length) << call.text_or(2, "\r\n");
  }
  return out.value();
}

Value chr(const BuiltinCall& call) {
  const std::int64_t code = call[0].as_int();
  if (code < 0 || code > 255) {
    call.context.deprecate(
        "chr(): Providing a value not in-between 0 and 255 is deprecated, this is because a byte "
        "value must be in the [0, 255] interval. The value used will be constrained using % 256");
  }
  return Value::share(Heap::current().character(code));
}

Value ord(const BuiltinCall& call) {
  const std::string_view text = call[0].text();
  if (text.empty()) {
    call.context.deprecate("ord(): Providing an empty string is deprecated");
    return Value::integer(0);
  }
  if (text.size() > 1) {
    call.context.deprecate(
        "ord(): Providing a string that is not one byte long is deprecated. Use ord($str[0]) "
        "instead");
  }
  return Value::integer(static_cast<unsigned char>(text[0]));
}

constexpr Row kStringRows[] = {
    {"substr(string $string, int $offset, ?int $length = null)",
     [](const BuiltinCall& call) {
       return Value::string(
           slice_of(call[0].text(), call[1].as_int(), call.integer_or(2, kToTheEnd)));
     }},
    {"trim(string $string, string $characters = ?)", trim<true, true>},
    {"ltrim(string $string, string $characters = ?)", trim<true, false>},
    {"rtrim(string $string, string $characters = ?)", trim<false, true>},
    {"chop(string $string, string $characters = ?)", trim<false, true>},
    {"strtolower(string $string)", change_bytes<to_lower>},
    {"strtoupper(string $string)", change_bytes<to_upper>},
    {"lcfirst(string $string)", change_bytes<to_lower, 1>},
    {"ucfirst(string $string)", change_bytes<to_upper, 1>},
    {"str_rot13(string $string)", change_bytes<rotate_letter>},
    {"ucwords(string $string, string $separators = ?)", ucwords},
    {"strrev(string $string)", strrev},
    {"str_repeat(string $string, int $times)", str_repeat},
    {"str_pad(string $string, int $length, string $pad_string = ' ', int $pad_type = "
     "STR_PAD_RIGHT)",
     str_pad},
    {"implode(array|string $separator, ?array $array = null)", implode},
    {"join(array|string $separator, ?array $array = null)", implode},
    {"explode(string $separator, string $string, int $limit = PHP_INT_MAX)", explode},
    {"str_split(string $string, int $length = 1)", str_split},
    {"chunk_split(string $string, int $length = 76, string $separator = ?)", chunk_split},
    {"chr(int $codepoint)", chr},
    {"ord(string $character)", ord},
};

}  // namespace

Table string_functions() {
  return kStringRows;
}

}  // namespace offtrace::runtime::library
