// Writes wild code, by filling the holes of the forms in grammar.h at random.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fuzz/generator/context.h"
#include "fuzz/generator/wild/grammar.h"

namespace offtrace::fuzz::wild {

class Writer {
 public:
  explicit Writer(Context& context);

  // Has the code use a variable that is set already, if its name is one that a Writer would give.
  bool adopt(const std::string& variable_name);
  std::string write(const std::string& symbol, unsigned settings);
  // All that the program's wild code has named, and that is not `declared`.
  std::string write_declarations(const std::set<std::string>& declared = {});

 private:
  using Variables = std::map<std::string, std::vector<std::string>>;  // by sort

  std::string fill(const Hole& hole);
  std::string expand(std::string symbol);
  std::string expand(const Form& form);
  const Form* draw(const Symbol& symbol, bool wants_leaf);
  std::optional<std::string> built_in(const std::string& symbol);
  std::string own_variable(const std::string& sort);
  std::string complete_scope(std::string code);
  std::string any_sort();
  void note_words(std::string_view code);

  Context& context_;
  support::Random& random_;
  const std::uint64_t taste_;
  const int mischief_;  // percent of operands that are of any sort but the one that suits
  const int most_depth_;
  int depth_ = 0;
  unsigned settings_ = 0;
  Variables variables_;
  std::vector<std::string> counters_;  // of the loops around, which are only read
  bool has_own_variables_ = false;
};

}  // namespace offtrace::fuzz::wild
