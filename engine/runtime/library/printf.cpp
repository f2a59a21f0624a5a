// printf and its relatives.
#include <charconv>
#include <climits>
#include <cmath>

#include "engine/runtime/conversions.h"
#include "engine/runtime/library/table.h"
#include "engine/runtime/library/text_builder.h"
#include "engine/runtime/library/walk.h"
#include "engine/runtime/numbers.h"

namespace offtrace::runtime::library {
namespace {

constexpr int kMaxFloatPrecision = 53;

// What comes between a `%` and its letter.
struct Specifier {
  std::optional<std::size_t> argument;
  char padding = ' ';
  bool aligns_left = false;
  bool shows_plus = false;
  std::size_t width = 0;
  std::optional<int> precision;
  bool has_precision_digits = false;  // "%.s" cuts nothing, but "%.0s" cuts everything
};

class Formatter {
 public:
  Formatter(const BuiltinCall& call, std::span<const Value> values)
      : call_(call), values_(values), rest_(call[0].text()), out_(call.context) {}

  // Gives the number of values that the format needs, if that is more than it has.
  std::optional<std::size_t> run();
  TextBuilder& out() { return out_; }

 private:
  [[noreturn]] void reject(const std::string& message) const {
    call_.context.raise("ValueError", message);
    __builtin_unreachable();
  }
  bool skip(char expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(1);
    return true;
  }
  char take() {
    const char byte = rest_[0];
    rest_.remove_prefix(1);
    return byte;
  }

  std::optional<int> read_number(std::string_view what);
  Specifier read_specifier();
  void write(char letter, Specifier specifier, const Value& value);
  void write_float(char letter, const Specifier& specifier, double number);
  void write_padded(const Specifier& specifier, std::string_view text, bool is_signed = false);

  const BuiltinCall& call_;
  std::span<const Value> values_;
  std::string_view rest_;
  TextBuilder out_;
};

std::optional<int> Formatter::read_number(std::string_view what) {
  if (rest_.starts_with('*')) call_.refuse_with("a * in its format");
  if (rest_.empty() || rest_[0] < '0' || rest_[0] > '9') return std::nullopt;
  int number = INT_MAX;
  rest_.remove_prefix(std::from_chars(rest_.data(), rest_.data() + rest_.size(), number).ptr -
                      rest_.data());
  if (number == INT_MAX) call_.refuse_with(fmt::format("a huge {}", what));
  return number;
}

Specifier Formatter::read_specifier() {
  Specifier specifier;
  if (rest_.starts_with('s') || rest_.starts_with('d')) return specifier;
  const std::size_t digits = rest_.find_first_not_of("0123456789");
  if (digits != 0 && digits != std::string_view::npos && rest_[digits] == '$') {
    const int number = read_number("argument number").value_or(0);
    if (number == 0) {
      reject("Argument number specifier must be greater than zero and less than 2147483647");
    }
    specifier.argument = number - 1;
    skip('$');
  }
  while (rest_.find_first_of(" 0-+'") == 0) {
    const char flag = take();
    if (flag == '\'' && rest_.empty()) reject("Missing padding character");
    if (flag == '-') {
      specifier.aligns_left = true;
    } else if (flag == '+') {
      specifier.shows_plus = true;
    } else {
      specifier.padding = flag == '\'' ? take() : flag;
    }
  }
  specifier.width = read_number("width").value_or(0);
  if (skip('.')) {
    const std::optional<int> precision = read_number("precision");
    specifier.precision = precision.value_or(0);
    specifier.has_precision_digits = precision.has_value();
  }
  skip('l');
  return specifier;
}

std::optional<std::size_t> Formatter::run() {
  std::optional<std::size_t> needed;
  std::size_t next = 0;
  while (!rest_.empty()) {
    const std::string_view plain = rest_.substr(0, rest_.find('%'));
    if (!plain.empty()) out_ << plain;
    rest_.remove_prefix(plain.size());
    if (!skip('%')) break;
    if (skip('%')) {
      out_ << '%';
      continue;
    }
    const Specifier specifier = read_specifier();
    const std::size_t index = specifier.argument ? *specifier.argument : next++;
    if (index >= values_.size()) {
      needed = std::max(needed.value_or(0), index + 1);
    } else if (rest_.empty()) {
      reject("Missing format specifier at end of string");
    } else {
      write(take(), specifier, values_[index]);
    }
  }
  return needed;
}

void Formatter::write_padded(const Specifier& specifier, std::string_view text, bool is_signed) {
  const std::size_t gap = specifier.width - std::min(specifier.width, text.size());
  if (gap == 0) {
    out_ << text;
    return;
  }
  if (specifier.aligns_left) {
    (out_ << text).repeat(specifier.padding, gap);
    return;
  }
  const std::size_t sign =
      is_signed && specifier.padding == '0' && text.find_first_of("+-") == 0 ? 1 : 0;
  (out_ << text.substr(0, sign)).repeat(specifier.padding, gap) << text.substr(sign);
}

void Formatter::write_float(char letter, const Specifier& specifier, double number) {
  int precision = specifier.precision.value_or(6);
  if (precision > kMaxFloatPrecision) {
    call_.context.report(
        Level::Notice,
        fmt::format(
            "{}(): Requested precision of {} digits was truncated to PHP maximum of {} digits",
            call_.function->name, precision, kMaxFloatPrecision));
    precision = kMaxFloatPrecision;
  }
  if (!std::isfinite(number)) {
    std::string word = std::isnan(number) ? "NaN" : "INF";
    if (number < 0) {
      word.insert(0, "-");
    } else if (specifier.shows_plus && specifier.padding == '0' && !specifier.aligns_left) {
      word[0] = '+';  // PHP takes the first letter for a sign
    }
    out_ << word;
    return;
  }
  const char style = to_lower(letter);
  const bool is_general = style == 'g' || style == 'h';
  std::string text;
  if (is_general) {
    text = format_float(std::fabs(number), std::max(precision, 1));
  } else if (style == 'f') {
    text = fmt::format("{:.{}f}", std::fabs(number), precision);
  } else {
    text = fmt::format("{:.{}E}", std::fabs(number), precision);
    if (const std::size_t digits = text.find('E') + 2; text[digits] == '0') text.erase(digits, 1);
  }
  if (letter == style) text = lowercase(text);
  if (is_general ? std::signbit(number) : number < 0) {
    text.insert(0, "-");
  } else if (specifier.shows_plus) {
    text.insert(0, "+");
  }
  write_padded(specifier, text, true);
}

void Formatter::write(char letter, Specifier specifier, const Value& value) {
  const auto is_one_of = [&](std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
  };
  Context& context = call_.context;
  if (letter == 's') {
    // PHP would print the rest before it throws.
    if (value.is(Type::Object) && call_.function->name.find("sprintf") == std::string::npos &&
        value.as_object()->cls->magic(Magic::ToString) == nullptr) {
      call_.refuse_with("an object that cannot become a string");
    }
    const std::size_t length =
        specifier.has_precision_digits ? specifier.precision.value_or(0) : SIZE_MAX;
    write_padded(specifier, to_string(context, value).text().substr(0, length));
  } else if (letter == 'd' && !specifier.shows_plus && specifier.width == 0) {
    out_ << Digits().of(to_int(context, value));
  } else if (is_one_of("du")) {
    const std::int64_t number = to_int(context, value);
    if (specifier.aligns_left && specifier.padding == '0') specifier.padding = ' ';
    const std::string sign = specifier.shows_plus && number >= 0 ? "+" : "";
    write_padded(specifier,
                 letter == 'd' ? sign + std::to_string(number)
                               : std::to_string(static_cast<std::uint64_t>(number)),
                 true);
  } else if (is_one_of("boxX")) {
    const std::string digits = fmt::format(fmt::runtime(std::string("{:") + letter + "}"),
                                           static_cast<std::uint64_t>(to_int(context, value)));
    write_padded(specifier, specifier.has_precision_digits ? "" : digits);
  } else if (is_one_of("eEfFgGhH")) {
    write_float(letter, specifier, to_float(context, value));
  } else if (is_one_of("c%")) {
    out_ << (letter == 'c' ? static_cast<char>(to_int(context, value)) : letter);
  } else if (letter == '\0') {
    call_.refuse_with("a zero byte for a format letter");
  } else {
    reject(fmt::format("Unknown format specifier \"{}\"", letter));
  }
}

template <bool kPrints, bool kTakesArray>
Value format(const BuiltinCall& call) {
  std::vector<Value> elements;
  if (kTakesArray) {
    for (const Member& member : members_of(call.context, call[1])) elements.push_back(member.value);
  }
  Formatter formatter(call, kTakesArray ? elements : call.arguments.subspan(1));
  if (const std::optional<std::size_t> needed = formatter.run()) {
    if (kTakesArray) {
      call.context.raise("ValueError",
                         fmt::format("The arguments array must contain {} items, {} given", *needed,
                                     elements.size()));
    }
    call.context.raise("ArgumentCountError", fmt::format("{} arguments are required, {} given",
                                                         *needed + 1, call.arguments.size()));
  }
  if (!kPrints) return formatter.out().value();
  const std::size_t length = formatter.out().view().size();
  formatter.out().flush();
  return size_value(length);
}

constexpr Row kPrintfRows[] = {
    {"sprintf(string $format, mixed ...$values)", format<false, false>},
    {"printf(string $format, mixed ...$values)", format<true, false>},
    {"vsprintf(string $format, array $values)", format<false, true>},
    {"vprintf(string $format, array $values)", format<true, true>},
};

}  // namespace

Table printf_functions() {
  return kPrintfRows;
}

}  // namespace offtrace::runtime::library
