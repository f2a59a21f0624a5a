// Puts a php that the program has started into the mode under test, by adding to its command line.
//
// Unlike a php.ini, that also reaches `php -n`, and can overrule the child's own -d.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "harness/php/preload/library.h"

namespace offtrace::harness::php::protocol {
namespace {

// Of php, php-cgi and php-fpm: the options that have a value.
constexpr std::string_view kLetters = "BEFRSTbcdfrtz";
constexpr std::string_view kLettersOfFpm = "cdgpy";
constexpr auto kNames =
    std::to_array<std::string_view>({"bindpath",     "define",      "docroot",
                                     "file",         "fpm-config",  "php-ini",
                                     "pid",          "prefix",      "process-begin",
                                     "process-code", "process-end", "process-file",
                                     "rc",           "rclass",      "re",
                                     "repeat",       "rextension",  "rextinfo",
                                     "rf",           "rfunction",   "ri",
                                     "run",          "rz",          "rzendextension",
                                     "server",       "timing",      "zend-extension"});

bool takes_next_word(std::string_view option, std::string_view letters) {
  if (option.starts_with("--")) return std::ranges::count(kNames, option.data() + 2) > 0;
  return option.find_first_of(letters) == option.size() - 1;
}

// The first argument that is not php's own.
char** end_of_options(char** arguments, bool is_fpm) {
  char** next = arguments + 1;
  while (*next != nullptr && **next == '-' && std::strcmp(*next, "-") != 0 &&
         std::strcmp(*next, "--") != 0)
    next += takes_next_word(*next, is_fpm ? kLettersOfFpm : kLetters) && next[1] != nullptr ? 2 : 1;
  return next;
}

}  // namespace

void put_child_in_mode(char** arguments) {
  if (has_restarted()) return;
  Brief& brief = *this_process().brief;
  PathText binary{};
  if (readlink("/proc/self/exe", binary.data(), binary.size() - 1) < 0) _exit(1);
  char** const own_end = end_of_options(arguments, std::strstr(binary.data(), "-fpm") != nullptr);
  char** end = own_end;
  while (*end != nullptr) ++end;

  const bool is_replaced = std::strcmp(binary.data(), brief.usual_php.data()) == 0;
  // Each word of the two lists takes two bytes or more.
  auto** words = static_cast<char**>(
      std::calloc(end - arguments + brief.child_defaults.size() + 1, sizeof(char*)));
  char** next = words;
  const auto add = [&](const char* word) { *next++ = const_cast<char*>(word); };
  add(is_replaced ? brief.tested_php.data() : arguments[0]);
  for_each_entry(brief.child_defaults, add);
  std::for_each(arguments + 1, own_end, add);
  for_each_entry(brief.child_overrides, add);
  std::for_each(own_end, end, add);
  restart_as(is_replaced ? brief.tested_php.data() : binary.data(), words);
  _exit(1);
}

}  // namespace offtrace::harness::php::protocol
