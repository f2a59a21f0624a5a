// Calls of PHP's own functions: pure ones, on arguments for which they neither warn nor throw.
#include "fuzz/generator/parts.h"

namespace offtrace::fuzz {
namespace {

struct Builtin {
  std::string_view name;
  Type result;
  std::array<std::optional<Type>, 3> parameters;
  Feature feature = Feature::Builtins;
};

using enum Type;
constexpr Feature kMore = Feature::MoreBuiltins;

constexpr Builtin kBuiltins[] = {
    {"abs", Small, {Small}},
    {"abs", Float, {Float}},
    {"abs", Number, {Number}},
    {"min", Small, {Small, Small}},
    {"max", Small, {Small, Small}},
    {"min", Int, {Int, Int, Int}},
    {"max", Int, {Int, Int}},
    {"min", Number, {Number, Number}},
    {"min", Float, {Float, Float}, Feature::Floats},
    {"max", Float, {Float, Float}, Feature::Floats},
    {"max", Number, {Number, Number}},
    {"max", Loose, {Loose, Loose}},
    {"intdiv", Small, {Small, Divisor}},
    {"fdiv", Float, {Number, Number}},
    {"fmod", Float, {Number, Divisor}},
    {"floor", Float, {Number}},
    {"ceil", Float, {Number}},
    {"sqrt", Float, {Number}},
    {"intval", Small, {Small}},
    {"floatval", Float, {Loose}},
    {"is_nan", Bool, {Number}},
    {"is_numeric", Bool, {Loose}},
    {"gettype", Word, {Any}},
    {"strval", Word, {Int}},
    {"strlen", Small, {Text}, Feature::Strings},
    {"crc32", Int, {Word}, Feature::Strings},
    {"chr", Word, {Index}, Feature::Strings},
    {"strtoupper", Word, {Word}, Feature::Strings},
    {"strrev", Word, {Word}, Feature::Strings},
    {"dechex", Word, {Int}, Feature::Strings},
    {"strpos", Loose, {Word, Word}, Feature::Strings},
    {"str_contains", Bool, {Text, Word}, Feature::Strings},
    {"count", Tiny, {Row}, Feature::Arrays},
    {"array_values", Row, {Row}, Feature::Arrays},
    {"array_reverse", Row, {Row}, Feature::Arrays},
    {"array_key_exists", Bool, {Tiny, Row}, Feature::Arrays},
    {"count", Tiny, {Map}, Feature::Maps},
    {"array_values", Map, {Map}, Feature::Maps},
    {"array_key_exists", Bool, {Word, Map}, Feature::Maps},
    {"round", Float, {Number}, kMore},
    {"sin", Float, {Number}, kMore},
    {"pow", Number, {Number, Index}, kMore},
    {"boolval", Bool, {Int}, kMore},
    {"is_finite", Bool, {Number}, kMore},
    {"is_scalar", Bool, {Any}, kMore},
    {"is_object", Bool, {Any}, kMore},
    {"get_debug_type", Word, {Any}, kMore},
    {"strcasecmp", Tiny, {Word, Word}, kMore},
    {"strspn", Tiny, {Word, Word}, kMore},
    {"strcspn", Tiny, {Word, Word}, kMore},
    {"substr_count", Tiny, {Word, Word}, kMore},
    {"str_starts_with", Bool, {Word, Word}, kMore},
    {"str_pad", Word, {Word, Index}, kMore},
    {"ucfirst", Word, {Word}, kMore},
    {"array_slice", Map, {Map, Index}, kMore},
    {"array_key_first", Loose, {Row}, kMore},
};

}  // namespace

Node builtin_call(Context& context, Type type) {
  const Builtin* chosen = nullptr;
  std::size_t count = 0;
  for (const Builtin& builtin : kBuiltins) {
    if (!context.has(builtin.feature) || !fitting(type).has(builtin.result)) continue;
    if (context.random.below(++count) == 0) chosen = &builtin;
  }
  if (chosen == nullptr) return none();
  context.charge(4);
  Nodes arguments;
  for (const std::optional<Type>& parameter : chosen->parameters) {
    if (parameter) arguments.push_back(context.expression(*parameter));
  }
  return call(std::string(chosen->name), std::move(arguments));
}

}  // namespace offtrace::fuzz
