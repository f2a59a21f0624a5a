// The grammar of wild code: any operation on any value or place, as pieces of PHP with holes.
//
//   scalar value 801 main:     Starts forms of the symbol `scalar`. Each further word is optional:
//                              `value` puts them in parentheses, `leaf` keeps them for where the
//                              recursion ends, a number is the first PHP that has them, and any
//                              other word is a Setting that has to hold.
//     -<scalar>    $a + 1      Two spaces or a new line part forms. A line that is indented further
//                              goes on with the last form.
//   @name:                     Starts a declaration, which is added if the program has that word.
//
//   <symbol>                   A hole for one of its forms. The symbol may be followed by:
//     #1                         the same text as the other holes of this form that have the number
//     ?30                        nothing, but for this percent of the time
//     +loop -main                a Setting that holds within it, or does not
//     +own                       variables of its own, which its <setup> gives their first values
//   <?name>                    That declaration, here, if the program has the word.
//
// writer.cpp fills the holes that have no forms, such as <scalar_variable>.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace offtrace::fuzz::wild {

// What is known of the place where a form is to stand.
enum Setting : std::uint8_t {
  kMain = 1,  // it has the log `$kept`, and may call code that is wild too
  kFunction = 2,
  kMethod = 4,
  kLoop = 8,
  kGenerator = 16,
  kOwn = 32,  // only in a hole
};

struct Hole {
  std::string symbol;  // empty after the last text of a form
  int number = 0;
  int chance = 100;
  bool needs_mention = false;
  unsigned sets = 0;
  unsigned clears = 0;
};

struct Form {
  struct Part {
    std::string_view text;
    Hole hole;
  };

  std::vector<Part> parts;
  int since = 0;
  unsigned needs = 0;
  bool is_leaf = false;
};

struct Symbol {
  std::vector<std::size_t> forms;  // in Grammar::forms
  bool is_value = false;
  bool has_leaves = false;
};

struct Grammar {
  std::vector<Form> forms;
  std::map<std::string, Symbol, std::less<>> symbols;
  std::vector<std::string> declarations;  // without the @, each after those that it builds on
};

// From the three files of forms in this folder.
const Grammar& grammar();

}  // namespace offtrace::fuzz::wild
