#include "fuzz/generator/sweep.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

#include "support/random.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

using support::Random;
template <std::size_t kSize>
using Texts = std::array<std::string_view, kSize>;

// A unary one leaves its second operand out.
constexpr auto kOperators = std::to_array<std::string_view>(
    {"({0} + {1})",   "({0} - {1})",     "({0} * {1})",   "({0} / {1})",  "({0} % {1})",
     "({0} << {1})",  "({0} >> {1})",    "({0} & {1})",   "({0} | {1})",  "({0} ^ {1})",
     "({0} < {1})",   "({0} <= {1})",    "({0} == {1})",  "({0} != {1})", "({0} !== {1})",
     "({0} <=> {1})", "({0} ? {1} : 1)", "min({0}, {1})", "(-{0})",       "(~{0})",
     "(!{0})",        "((int) {0})",     "((float) {0})", "abs({0})"});

// In postfix: a dot is a leaf, and an o is an operator.
constexpr Texts<2> kTreesOfTwo = {"..o.o", "...oo"};
constexpr Texts<5> kTreesOfThree = {"..o.o.o", "..o..oo", "...oo.o", "...o.oo", "....ooo"};

// Each is on an edge of some instruction's immediate, of a fold's test, or of what a float holds.
constexpr auto kEdgeInts = std::to_array<std::int64_t>({0,
                                                        0,
                                                        1,
                                                        1,
                                                        -1,
                                                        -1,
                                                        2,
                                                        -2,
                                                        3,
                                                        4,
                                                        -4,
                                                        5,
                                                        7,
                                                        8,
                                                        9,
                                                        31,
                                                        32,
                                                        63,
                                                        64,
                                                        100,
                                                        -100,
                                                        127,
                                                        128,
                                                        255,
                                                        256,
                                                        0xffff,
                                                        0x7fffffff,
                                                        0x80000000,
                                                        -0x80000000L,
                                                        0xffffffff,
                                                        0x100000000,
                                                        (1L << 53) + 1,
                                                        1L << 62,
                                                        INT64_MAX - 1,
                                                        INT64_MAX,
                                                        INT64_MIN + 1,
                                                        INT64_MIN});
constexpr auto kEdgeFloats = std::to_array<std::string_view>(
    {"0.0", "(-0.0)", "1.0", "(-1.0)", "2.0", "0.5", "(-2.5)", "3.0", "1e308", "5e-324",
     "9007199254740992.0", "9.223372036854776e18", "INF", "(-INF)", "NAN"});
constexpr Texts<6> kEdgeOthers = {"null", "false", "true", "'1'", "'1.5'", "'-0'"};

enum class Sort : std::uint8_t { Ints, Floats, Mixed };
// Most folds, and all ranges, are about ints.
constexpr std::array kSweptSorts = {Sort::Ints, Sort::Ints, Sort::Floats, Sort::Mixed};

// What the compiler is to know of an operand beyond its type. The number is a constant.
constexpr Texts<5> kNarrowings = {"{0} &= {1};", "{0} %= {1} | 1;", "{0} >>= {1} & 63;",
                                  "{0} = {0} > 0 ? {1} : 1;", "if ({0} < {1}) {{ return 0; }}"};

// The code around an expression. A loop lets it be hoisted, or has its operands meet in phis.
constexpr auto kFrames = std::to_array<std::string_view>({
    "return {0};",
    "return {0};",
    "if ({0}) {{ return $a; }} return [$b];",
    "$a = {0}; return [$a, $b];",
    "$c = {0}; return $c > $b ? $c : [$a];",
    "$c = {0}; return [is_int($c), $c < 0, $c + 1];",
    "$kept = []; for ($i = 0; $i < 2; $i++) {{ $kept[] = {0}; }} return $kept;",
    "for ($i = 0; $i < 3; $i++) {{ $c = {0}; $d = $a; $a = $b; $b = $d; }} return [$c, $a];",
});
// More than either processor has registers to spare.
constexpr int kValuesForPressure = 14;
constexpr std::size_t kInputs = 8;  // so a function is called 64 times

constexpr std::string_view kPrologue = R"(<?php
error_reporting(0);
function check($function, $values) {
    $kept = [];
    foreach ($values as $a) {
        foreach ($values as $b) {
            try { $kept[] = $function($a, $b); } catch (Error) { $kept[] = 'error'; }
        }
    }
    echo crc32(serialize($kept)), "\n";
}
)";

// Every way to fill the leaves with `$a`, `$b` and constants, up to the names of the two.
std::vector<std::string> leaf_patterns(int leaves) {
  std::vector<std::string> patterns = {""};
  while (std::ssize(patterns.front()) < leaves) {
    for (const std::string& start : std::exchange(patterns, {})) {
      patterns.insert(patterns.end(), {start + 'a', start + 'c'});
      if (support::contains(start, "a")) patterns.push_back(start + 'b');
    }
  }
  std::erase(patterns, std::string(leaves, 'c'));
  return patterns;
}

struct Space {
  std::span<const std::string_view> trees;
  std::vector<std::string> patterns;
};

const Space& space_of(int operators) {
  static const std::array<Space, 2> kSpaces = {
      {{kTreesOfTwo, leaf_patterns(3)}, {kTreesOfThree, leaf_patterns(4)}}};
  return kSpaces.at(operators - 2);
}

std::string text_of(std::int64_t value) {
  if (value == INT64_MIN) return "PHP_INT_MIN";
  return value < 0 ? fmt::format("({})", value) : std::to_string(value);
}

class Function {
 public:
  Function(std::uint64_t digits, std::uint64_t seed) : digits_(digits), random_(seed) {}

  std::string write(const Space& space, const std::string& name) {
    const bool is_typed = sort_ != Sort::Mixed && random_.percent(70);
    const std::string_view type = !is_typed ? "" : sort_ == Sort::Ints ? "int " : "float ";
    std::string body = is_typed && sort_ == Sort::Ints ? narrowings() : "";
    const std::string code = expression(space, body);
    body += random_.percent(6) ? under_pressure(code)
                               : fmt::format(fmt::runtime(random_.pick(kFrames)), code);
    while (inputs_.size() < kInputs) inputs_.push_back(value());
    // A trace is recorded for the first of them.
    random_.shuffle(inputs_);
    return fmt::format("function {0}({1}$a, {1}$b) {{ {2} }}\ncheck('{0}', [{3}]);\n", name, type,
                       body, fmt::join(std::span(inputs_).first(kInputs), ", "));
  }

 private:
  // The next digit of the expression's number, in the base of the table's size.
  template <typename Table>
  const typename Table::value_type& take(const Table& table) {
    return table[std::exchange(digits_, digits_ / table.size()) % table.size()];
  }

  std::string value() {
    const Sort sort =
        sort_ == Sort::Mixed ? random_.one_of({Sort::Ints, Sort::Floats, sort_}) : sort_;
    if (sort == Sort::Ints) return text_of(random_.pick(kEdgeInts));
    return std::string(sort == Sort::Floats ? random_.pick(kEdgeFloats)
                                            : random_.pick(kEdgeOthers));
  }

  // A mistake in a bound shows only beside it, so its neighbours are among the inputs.
  std::string int_constant() {
    const std::int64_t constant = random_.pick(kEdgeInts);
    inputs_.push_back(text_of(constant));
    if (constant < INT64_MAX && constant > INT64_MIN)
      inputs_.push_back(text_of(constant + random_.one_of({-1, 1})));
    return text_of(constant);
  }

  // Some folds ask for the same constant twice.
  std::string constant() {
    if (last_constant_.empty() || random_.percent(75))
      last_constant_ = sort_ == Sort::Ints && random_.percent(92) ? int_constant()
                       : sort_ == Sort::Ints ? std::string(random_.pick(kEdgeFloats))
                                             : value();
    return last_constant_;
  }

  std::string narrowings() {
    std::string code;
    for (const char* operand : {"$a", "$b"}) {
      if (!random_.percent(35)) continue;
      const std::string bound = int_constant();
      code += fmt::format(fmt::runtime(random_.pick(kNarrowings)), operand, bound) + " ";
    }
    return code;
  }

  // `$a` may be read from memory, through a reference, or from a temporary.
  std::string first_operand(std::string& body) {
    using Kind = std::pair<std::string_view, std::string_view>;
    const auto [setup, text] =
        random_.percent(80) ? Kind("", "$a")
                            : random_.one_of<Kind>({{"$row = [$a]; ", "$row[0]"},
                                                    {"$box = (object) ['a' => $a]; ", "$box->a"},
                                                    {"$alias = &$a; ", "$alias"},
                                                    {"", "($copy = $a)"}});
    body += setup;
    return std::string(text);
  }

  std::string expression(const Space& space, std::string& body) {
    const std::string first = first_operand(body);
    auto leaf = take(space.patterns).begin();
    std::vector<std::string> stack;
    for (const char step : take(space.trees)) {
      if (step == '.') {
        const char letter = *leaf++;
        stack.push_back(letter == 'c' ? constant() : letter == 'a' ? first : "$b");
        continue;
      }
      const std::string right = std::move(stack.back());
      stack.pop_back();
      stack.back() = fmt::format(fmt::runtime(take(kOperators)), stack.back(), right);
    }
    return stack.back();
  }

  static std::string under_pressure(const std::string& code) {
    std::string before = "$n = (int) $b; ";
    std::string after = "$n";
    for (int each = 1; each <= kValuesForPressure; ++each) {
      before += fmt::format("$n{0} = $n >> {0}; ", each);
      after += fmt::format(" ^ $n{}", each);
    }
    return fmt::format("{}$c = {}; return [{}, $c];", before, code, after);
  }

  std::uint64_t digits_;
  Random random_;
  Sort sort_ = take(kSweptSorts);
  std::string last_constant_;
  std::vector<std::string> inputs_;
};

}  // namespace

std::uint64_t count_expressions(int operators) {
  const Space& space = space_of(operators);
  std::uint64_t count = kSweptSorts.size() * space.patterns.size() * space.trees.size();
  for (int each = 0; each < operators; ++each) count *= kOperators.size();
  return count;
}

std::string swept_function(int operators, std::uint64_t number, std::uint64_t seed) {
  constexpr std::uint64_t kStride = 1'000'000'007;  // a prime, so it comes to every number once
  const std::uint64_t count = count_expressions(operators);
  return Function(number % count * kStride % count, seed)
      .write(space_of(operators), fmt::format("f{}", number % count));
}

std::string batch_of(std::span<const std::string> functions) {
  return fmt::format("{}{}", kPrologue, fmt::join(functions, ""));
}

}  // namespace offtrace::fuzz
