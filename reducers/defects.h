// Damage that an edit has done to a program, found without running it. Most deletions leave a name
// undefined or a loop endless, and the endless loop would cost a whole time-out.
#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "reducers/names.h"

namespace offtrace::reducers {

class Defects {
 public:
  Defects() = default;
  explicit Defects(const Outline& outline);

  bool worse_than(const Defects& before) const;

 private:
  std::set<std::string> undefined_variables_;
  std::set<Symbol> declared_;
  std::set<Symbol> used_;
  std::size_t endless_loops_ = 0;
  std::size_t stray_jumps_ = 0;
};

}  // namespace offtrace::reducers
