// Builtins that hash bytes, or turn numbers and bytes into other bytes.
#include <md5.h>
#include <sha1.h>

#include <array>
#include <charconv>

#include "engine/runtime/conversions.h"
#include "engine/runtime/library/table.h"
#include "engine/runtime/library/text_builder.h"

namespace offtrace::runtime::library {
namespace {

Value hexadecimal(Context& context, std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  TextBuilder out(context);
  for (const unsigned char byte : bytes) out << kDigits[byte >> 4] << kDigits[byte & 15];
  return out.value();
}

Value hex2bin(const BuiltinCall& call) {
  const std::string_view text = call[0].text();
  if (text.size() % 2 != 0) {
    call.warn("Hexadecimal input string must have an even length");
    return failure();
  }
  std::string bytes;
  for (const char* pair = text.data(); pair != text.data() + text.size(); pair += 2) {
    std::uint8_t byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) {
      call.warn("Input string must be hexadecimal string");
      return failure();
    }
    bytes += static_cast<char>(byte);
  }
  return Value::string(bytes);
}

template <typename State, std::size_t kLength, auto kStart, auto kAdd, auto kFinish>
Value digest(const BuiltinCall& call) {
  State state;
  std::array<char, kLength> result{};
  kStart(&state);
  kAdd(&state, reinterpret_cast<const std::uint8_t*>(call[0].text().data()), call[0].text().size());
  kFinish(reinterpret_cast<std::uint8_t*>(result.data()), &state);
  const std::string_view bytes(result.data(), kLength);
  return call.flag(1) ? Value::string(bytes) : hexadecimal(call.context, bytes);
}

Value crc32(const BuiltinCall& call) {
  constexpr std::uint32_t kPolynomial = 0xEDB88320;
  call.context.charge_elements(call[0].text().size());
  std::uint32_t remainder = ~0U;
  for (const unsigned char byte : call[0].text()) {
    remainder ^= byte;
    for (int bit = 0; bit < 8; ++bit)
      remainder = (remainder >> 1) ^ ((remainder & 1) * kPolynomial);
  }
  return Value::integer(~remainder);
}

// The codes of pack() that take one number each.
struct NumberCode {
  std::string_view letters;
  unsigned width;
  bool is_big_endian = false;
  bool is_float = false;
};
constexpr NumberCode kNumberCodes[] = {
    {"cC", 1},
    {"sSv", 2},
    {"n", 2, true},
    {"iIlLV", 4},
    {"N", 4, true},
    {"qQP", 8},
    {"J", 8, true},
    {"fg", 4, false, true},
    {"G", 4, true, true},
    {"de", 8, false, true},
    {"E", 8, true, true},
};

std::uint64_t bits_for(Context& context, const NumberCode& code, const Value& value) {
  if (!code.is_float) return to_int(context, value);
  const double number = to_float(context, value);
  return code.width == 8 ? std::bit_cast<std::uint64_t>(number)
                         : std::bit_cast<std::uint32_t>(static_cast<float>(number));
}

Value pack(const BuiltinCall& call) {
  std::vector<const NumberCode*> codes;
  const std::size_t given = call.arguments.size() - 1;
  for (std::string_view format = call[0].text(); !format.empty();) {
    const auto* code =
        std::find_if(std::begin(kNumberCodes), std::end(kNumberCodes), [&](const NumberCode& row) {
          return row.letters.find(format[0]) != std::string_view::npos;
        });
    if (code == std::end(kNumberCodes)) call.refuse_with("this format");
    std::size_t count = 1;
    const char* end = std::from_chars(format.data() + 1, format.data() + format.size(), count).ptr;
    if (format.substr(1).starts_with('*')) {
      count = given - codes.size();
      ++end;
    }
    if (count > given - codes.size()) {
      call.context.raise("ValueError", fmt::format("Type {}: too few arguments", format[0]));
    }
    codes.insert(codes.end(), count, code);
    format.remove_prefix(end - format.data());
  }
  if (codes.size() < given) call.warn(fmt::format("{} arguments unused", given - codes.size()));
  std::string bytes;
  for (std::size_t index = 0; index < codes.size(); ++index) {
    const NumberCode& code = *codes[index];
    const std::uint64_t bits = bits_for(call.context, code, call[index + 1]);
    for (unsigned byte = 0; byte < code.width; ++byte) {
      bytes += static_cast<char>(bits >> 8 * (code.is_big_endian ? code.width - 1 - byte : byte));
    }
  }
  return Value::string(bytes);
}

constexpr Row kEncodingRows[] = {
    {"bin2hex(string $string)",
     [](const BuiltinCall& call) { return hexadecimal(call.context, call[0].text()); }},
    {"hex2bin(string $string)", hex2bin},
    {"md5(string $string, bool $binary = false)",
     digest<MD5_CTX, MD5_DIGEST_LENGTH, MD5Init, MD5Update, MD5Final>},
    {"sha1(string $string, bool $binary = false)",
     digest<SHA1_CTX, SHA1_DIGEST_LENGTH, SHA1Init, SHA1Update, SHA1Final>},
    {"crc32(string $string)", crc32},
    {"pack(string $format, mixed ...$values)", pack},
};

}  // namespace

Table encoding_functions() {
  return kEncodingRows;
}

}  // namespace offtrace::runtime::library
