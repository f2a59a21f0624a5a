// The names that real PHP defines, whether or not the engine has them.
#include <set>

#include "engine/runtime/library/library.h"

namespace offtrace::runtime {
namespace {

template <typename Order>
std::set<std::string_view, Order> words_of(std::string_view text) {
  std::set<std::string_view, Order> words;
  for (std::size_t start = 1; start < text.size();) {
    const std::size_t end = text.find_first_of(" \n", start);
    words.insert(words.end(), text.substr(start, end - start));
    start = end + 1;
  }
  return words;
}

}  // namespace

bool php_has_function(std::string_view name) {
  static const auto kNames = words_of<NameOrder>(
#include "engine/runtime/library/names/functions.inc"
  );
  return kNames.contains(without_root(name));
}

bool php_has_constant(std::string_view name) {
  static const auto kNames = words_of<std::less<>>(
#include "engine/runtime/library/names/constants.inc"
  );
  return kNames.contains(without_root(name));
}

bool php_has_class(std::string_view name) {
  static const auto kNames = words_of<NameOrder>(
#include "engine/runtime/library/names/classes.inc"
  );
  return kNames.contains(without_root(name));
}

}  // namespace offtrace::runtime
