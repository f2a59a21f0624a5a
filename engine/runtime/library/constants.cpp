// The constants that the engine defines.
#include <limits>
#include <map>
#include <numbers>
#include <variant>

#include "engine/runtime/library/library.h"

namespace offtrace::runtime {
namespace {

using Constant = std::variant<std::int64_t, double, std::string_view>;
using FloatLimits = std::numeric_limits<double>;

std::map<std::string_view, Constant> make_constants() {
  return {
      {"PHP_EOL", "\n"},
      {"PHP_VERSION", "8.5.9"},
      {"PHP_OS", "Linux"},
      {"PHP_OS_FAMILY", "Linux"},
      {"DIRECTORY_SEPARATOR", "/"},
      {"PHP_INT_MAX", INT64_MAX},
      {"PHP_INT_MIN", INT64_MIN},
      {"PHP_FLOAT_MAX", FloatLimits::max()},
      {"PHP_FLOAT_MIN", FloatLimits::min()},
      {"PHP_FLOAT_EPSILON", FloatLimits::epsilon()},
      {"INF", FloatLimits::infinity()},
      {"NAN", FloatLimits::quiet_NaN()},
      {"M_E", std::numbers::e},
      {"M_PI", std::numbers::pi},
      {"M_PI_2", std::numbers::pi / 2},
      {"M_PI_4", std::numbers::pi / 4},
      {"M_1_PI", std::numbers::inv_pi},
      {"M_2_PI", std::numbers::inv_pi * 2},
      {"M_LN2", std::numbers::ln2},
      {"M_LN10", std::numbers::ln10},
      {"M_LOG2E", std::numbers::log2e},
      {"M_LOG10E", std::numbers::log10e},
      {"M_SQRT2", std::numbers::sqrt2},
      {"M_SQRT1_2", std::numbers::sqrt2 / 2},
      {"M_SQRT3", std::numbers::sqrt3},
      {"E_ERROR", 1},
      {"E_WARNING", 2},
      {"E_PARSE", 4},
      {"E_NOTICE", 8},
      {"E_CORE_ERROR", 16},
      {"E_CORE_WARNING", 32},
      {"E_COMPILE_ERROR", 64},
      {"E_COMPILE_WARNING", 128},
      {"E_USER_ERROR", 256},
      {"E_USER_WARNING", 512},
      {"E_USER_NOTICE", 1024},
      {"E_RECOVERABLE_ERROR", 4096},
      {"E_DEPRECATED", 8192},
      {"E_USER_DEPRECATED", 16384},
      {"E_ALL", kAllLevels},
      {"PHP_MAJOR_VERSION", 8},
      {"PHP_MINOR_VERSION", 5},
      {"PHP_RELEASE_VERSION", 9},
      {"PHP_VERSION_ID", 80509},
      {"PHP_INT_SIZE", 8},
      {"PHP_FLOAT_DIG", 15},
      {"JSON_FORCE_OBJECT", 16},
      {"JSON_UNESCAPED_SLASHES", 64},
      {"JSON_PRETTY_PRINT", 128},
      {"JSON_UNESCAPED_UNICODE", 256},
      {"JSON_PARTIAL_OUTPUT_ON_ERROR", 512},
      {"JSON_PRESERVE_ZERO_FRACTION", 1024},
      {"SORT_ASC", 4},
      {"SORT_DESC", 3},
      {"SORT_REGULAR", 0},
      {"SORT_NUMERIC", 1},
      {"SORT_STRING", 2},
      {"SORT_NATURAL", 6},
      {"SORT_FLAG_CASE", 8},
      {"CASE_LOWER", 0},
      {"CASE_UPPER", 1},
      {"COUNT_NORMAL", 0},
      {"COUNT_RECURSIVE", 1},
      {"ARRAY_FILTER_USE_BOTH", 1},
      {"ARRAY_FILTER_USE_KEY", 2},
      {"PHP_ROUND_HALF_UP", 1},
      {"PHP_ROUND_HALF_DOWN", 2},
      {"PHP_ROUND_HALF_EVEN", 3},
      {"PHP_ROUND_HALF_ODD", 4},
      {"STR_PAD_LEFT", 0},
      {"STR_PAD_RIGHT", 1},
      {"STR_PAD_BOTH", 2},
  };
}

}  // namespace

Value builtin_constant(std::string_view name) {
  name = without_root(name);
  if (same_name(name, "null")) return Value::null();
  if (same_name(name, "true")) return Value::boolean(true);
  if (same_name(name, "false")) return Value::boolean(false);
  static const auto kConstants = make_constants();
  const auto found = kConstants.find(name);
  if (found == kConstants.end()) return {};
  if (const auto* integer = std::get_if<std::int64_t>(&found->second)) {
    return Value::integer(*integer);
  }
  if (const auto* number = std::get_if<double>(&found->second)) return Value::number(*number);
  return Value::string(std::get<std::string_view>(found->second));
}

}  // namespace offtrace::runtime
