// The builtin json_encode(), with its commoner flags.
#include <cmath>

#include "engine/runtime/conversions.h"
#include "engine/runtime/library/table.h"
#include "engine/runtime/library/text_builder.h"
#include "engine/runtime/library/walk.h"
#include "engine/runtime/numbers.h"

namespace offtrace::runtime::library {
namespace {

enum Flag : std::int64_t {
  kForceObject = 16,
  kUnescapedSlashes = 64,
  kPrettyPrint = 128,
  kUnescapedUnicode = 256,
  kPartialOutput = 512,
  kPreserveZeroFraction = 1024,
  kKnownFlags = kForceObject | kUnescapedSlashes | kPrettyPrint | kUnescapedUnicode |
                kPartialOutput | kPreserveZeroFraction,
};

struct CodePoint {
  char32_t value = 0;
  std::size_t length = 0;  // 0 if the bytes are not UTF-8
};

CodePoint decode_utf8(std::string_view text) {
  constexpr char32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) return {};
  char32_t value = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return {};
    value = value << 6 | (byte & 0x3F);
  }
  if (value < kLeast[length] || value > 0x10FFFF || (value >= 0xD800 && value < 0xE000)) return {};
  return {value, length};
}

class Encoder {
 public:
  Encoder(Context& context, std::int64_t flags, std::int64_t max_depth)
      : context_(context), out_(context), flags_(flags), max_depth_(max_depth) {}

  Value encode(const Value& value) {
    write(value);
    return failed_ && !has(kPartialOutput) ? failure() : out_.value();
  }

 private:
  bool has(Flag flag) const { return (flags_ & flag) != 0; }
  void fail(std::string_view stand_in) {
    failed_ = true;
    out_ << stand_in;
  }
  void break_line(std::size_t depth) {
    if (has(kPrettyPrint)) (out_ << '\n').repeat(' ', 4 * depth);
  }

  void write(const Value& value);
  void write_float(double number);
  void write_string(std::string_view text, std::string_view stand_in);
  void write_container(const Value& value);
  std::string escape(CodePoint point, std::string_view bytes) const;

  Context& context_;
  TextBuilder out_;
  std::int64_t flags_;
  std::int64_t max_depth_;
  Path path_;
  bool failed_ = false;
};

void Encoder::write(const Value& value) {
  switch (value.type()) {
    case Type::Bool:
    case Type::Int: out_ << brief(value); break;
    case Type::Float: write_float(value.as_float()); break;
    case Type::String: write_string(value.text(), "null"); break;
    case Type::Array:
    case Type::Object: write_container(value); break;
    default: out_ << "null";
  }
}

void Encoder::write_float(double number) {
  if (!std::isfinite(number)) return fail("0");
  std::string text = format_float(number);
  std::replace(text.begin(), text.end(), 'E', 'e');
  out_ << (has(kPreserveZeroFraction) ? with_fraction(text) : text);
}

std::string Encoder::escape(CodePoint point, std::string_view bytes) const {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  if (const std::size_t found = kEscaped.find(bytes); found != std::string_view::npos) {
    return {'\\', kLetters[found]};
  }
  if (bytes == "/" && !has(kUnescapedSlashes)) return "\\/";
  const auto code = static_cast<std::uint32_t>(point.value);
  const bool ends_line = code < 0x20 || code == 0x2028 || code == 0x2029;
  if (!ends_line && (code < 0x80 || has(kUnescapedUnicode))) return std::string(bytes);
  if (code < 0x10000) return fmt::format("\\u{:04x}", code);
  return fmt::format("\\u{:04x}\\u{:04x}", 0xD800 | (code - 0x10000) >> 10,
                     0xDC00 | (code & 0x3FF));
}

void Encoder::write_string(std::string_view text, std::string_view stand_in) {
  TextBuilder escaped(context_);
  while (!text.empty()) {
    const CodePoint point = decode_utf8(text);
    if (point.length == 0) return fail(stand_in);
    escaped << escape(point, text.substr(0, point.length));
    text.remove_prefix(point.length);
  }
  out_ << '"' << escaped.view() << '"';
}

void Encoder::write_container(const Value& value) {
  if (path_.contains(value)) return fail("null");
  const Path::Step step(context_, path_, value);
  const bool is_list = value.is(Type::Array) && value.as_array()->is_list() && !has(kForceObject);
  bool is_empty = true;
  out_ << (is_list ? '[' : '{');
  for (const Member& member : members_of(context_, value)) {
    if (!member.value.is_defined()) continue;
    if (value.is(Type::Object) && member.key.text().starts_with('\0')) continue;
    if (!std::exchange(is_empty, false)) out_ << ',';
    break_line(path_.depth());
    if (!is_list) {
      write_string(to_string(context_, member.key).text(), "\"\"");
      out_ << (has(kPrettyPrint) ? ": " : ":");
    }
    write(member.value);
  }
  const bool skips_depth_check = is_list && is_empty;
  if (static_cast<std::int64_t>(path_.depth()) > max_depth_ && !skips_depth_check) fail("");
  if (!is_empty) break_line(path_.depth() - 1);
  out_ << (is_list ? ']' : '}');
}

Value json_encode(const BuiltinCall& call) {
  const std::int64_t flags = call.integer_or(1, 0);
  if ((flags & ~kKnownFlags) != 0) call.refuse_with("these flags");
  return Encoder(call.context, flags, static_cast<int>(call.integer_or(2, 512))).encode(call[0]);
}

constexpr Row kJsonRows[] = {
    {"json_encode(mixed $value, int $flags = 0, int $depth = 512)", json_encode},
};

}  // namespace

Table json_functions() {
  return kJsonRows;
}

}  // namespace offtrace::runtime::library
