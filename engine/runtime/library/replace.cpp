// Builtins that replace parts of strings.
#include <array>
#include <numeric>

#include "engine/runtime/conversions.h"
#include "engine/runtime/library/slice.h"
#include "engine/runtime/library/table.h"
#include "engine/runtime/library/text_builder.h"
#include "engine/runtime/library/walk.h"

namespace offtrace::runtime::library {
namespace {

class Replacer {
 public:
  Replacer(const BuiltinCall& call, bool ignores_case) : call_(call), ignores_case_(ignores_case) {}

  // Applies the call's search and replacement, or each pair of them in turn.
  Value apply(Value subject) {
    Context& context = call_.context;
    if (!call_[0].is(Type::Array)) return replace(subject, call_[0].text(), call_[1].text());
    context.charge_elements(call_.array(0).size());
    const Array* const replacements = call_[1].is(Type::Array) ? &call_.array(1) : nullptr;
    Array::Position next = 0;
    for (const Array::Entry entry : call_.array(0)) {
      if (subject.text().empty()) break;
      const Value search = to_string(context, Value(entry.value.deref()));
      Value replacement = call_[1];
      if (replacements != nullptr) {
        next = replacements->skip_gaps(next);
        replacement = next < replacements->end_position()
                          ? to_string(context, Value(replacements->value_at(next++).deref()))
                          : Value::string("");
      }
      subject = replace(subject, search.text(), replacement.text());
    }
    return subject;
  }
  std::size_t count() const { return count_; }

 private:
  Value replace(const Value& subject, std::string_view search, std::string_view replacement) {
    if (search.empty()) return subject;
    return ignores_case_
               ? replace_found(subject, lowercase(subject.text()), lowercase(search), replacement)
               : replace_found(subject, subject.text(), search, replacement);
  }

  // `haystack` stands for the subject in the search.
  Value replace_found(const Value& subject, std::string_view haystack, std::string_view needle,
                      std::string_view replacement) {
    std::size_t at = find_text(haystack, needle);
    if (at == std::string::npos) return subject;
    const std::string_view text = subject.text();
    TextBuilder out(call_.context);
    std::size_t copied = 0;
    for (; at != std::string::npos; at = find_text(haystack, needle, copied)) {
      out << text.substr(copied, at - copied) << replacement;
      copied = at + needle.size();
      ++count_;
    }
    return (out << text.substr(copied)).value();
  }

  const BuiltinCall& call_;
  bool ignores_case_;
  std::size_t count_ = 0;
};

template <bool kIgnoresCase>
Value str_replace(const BuiltinCall& call) {
  if (call[0].is(Type::String) && call[1].is(Type::Array)) {
    call.reject(1, "must be of type string when argument #1 ($search) is a string", "TypeError");
  }
  Replacer replacer(call, kIgnoresCase);
  Value result = call[2].is(Type::Array) ? Value::empty_array() : replacer.apply(call[2]);
  if (result.is(Type::Array)) {
    for (const Member& member : members_of(call.context, call[2])) {
      result.as_array()->set(Key::exactly(member.key),
                             replacer.apply(to_string(call.context, member.value)));
    }
  }
  if (call.has(3)) call.assign(3, size_value(replacer.count()));
  return result;
}

Value substr_replace(const BuiltinCall& call) {
  for (const Value& argument : call.arguments) {
    if (argument.is(Type::Array)) call.refuse_with("an array");
  }
  const std::string_view text = call[0].text();
  const Slice cut = slice_of(text.size(), call[2].as_int(), call.integer_or(3, kToTheEnd));
  TextBuilder out(call.context);
  return (out << text.substr(0, cut.start) << call[1].text() << text.substr(cut.end())).value();
}

Value translate_bytes(std::string text, std::string_view from, std::string_view to) {
  std::array<unsigned char, 256> table{};
  std::iota(table.begin(), table.end(), 0);
  for (std::size_t at = 0; at < std::min(from.size(), to.size()); ++at) {
    table[static_cast<unsigned char>(from[at])] = to[at];
  }
  for (char& byte : text) byte = static_cast<char>(table[static_cast<unsigned char>(byte)]);
  return Value::string(text);
}

// At each position the longest key wins.
Value translate_pairs(const BuiltinCall& call) {
  std::string_view rest = call[0].text();
  if (rest.empty()) return call[0];
  std::vector<Member> pairs = members_of(call.context, call[1]);
  for (Member& pair : pairs) {
    pair.key = to_string(call.context, pair.key);
    if (pairs.size() == 1) pair.value = to_string(call.context, pair.value);
    if (pair.key.text().empty()) call.warn("Ignoring replacement of empty string");
  }
  call.context.charge_elements(rest.size() * pairs.size());
  TextBuilder out(call.context);
  while (!rest.empty()) {
    const Member* best = nullptr;
    std::size_t length = 0;
    for (const Member& pair : pairs) {
      if (pair.key.text().size() <= length || !rest.starts_with(pair.key.text())) continue;
      best = &pair;
      length = pair.key.text().size();
    }
    out << (best == nullptr ? rest.substr(0, 1) : to_string(call.context, best->value).text());
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out.value();
}

Value strtr(const BuiltinCall& call) {
  if (!call.is_set(2)) {
    if (!call[1].is(Type::Array)) call.reject_type(1, "array");
    return translate_pairs(call);
  }
  if (call[1].is(Type::Array)) call.reject_type(1, "string");
  return translate_bytes(std::string(call[0].text()), call[1].text(), call[2].text());
}

Value addslashes(const BuiltinCall& call) {
  TextBuilder out(call.context);
  for (const char byte : call[0].text()) {
    if (byte == '\0' || byte == '\'' || byte == '"' || byte == '\\') out << '\\';
    out << (byte == '\0' ? '0' : byte);
  }
  return out.value();
}

constexpr Row kReplaceRows[] = {
    {"str_replace(array|string $search, array|string $replace, array|string $subject, &$count = "
     "null)",
     str_replace<false>},
    {"str_ireplace(array|string $search, array|string $replace, array|string $subject, &$count = "
     "null)",
     str_replace<true>},
    {"substr_replace(array|string $string, array|string $replace, array|int $offset, "
     "array|int|null $length = null)",
     substr_replace},
    {"strtr(string $string, array|string $from, ?string $to = null)", strtr},
    {"addslashes(string $string)", addslashes},
};

}  // namespace

Table replace_functions() {
  return kReplaceRows;
}

}  // namespace offtrace::runtime::library
