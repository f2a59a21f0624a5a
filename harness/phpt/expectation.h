// What a .phpt test says that its program prints, read as php-src's run-tests.php reads it.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "harness/phpt/phpt.h"

namespace offtrace::harness {

class Expectation {
 public:
  // Takes --EXPECT--, --EXPECTF-- or --EXPECTREGEX--. Throws support::Error unless the test has
  // exactly one of them, or if its pattern is malformed.
  explicit Expectation(const Phpt& test);
  static bool is_in(const Phpt& test);

  // Line endings, and white space at either end, make no difference.
  bool is_met_by(std::string_view output) const;
  // For an output that does not meet it, one line that shows where it goes astray.
  std::string describe_miss(std::string_view output) const;

 private:
  using Matcher = std::function<bool(std::string_view)>;
  Matcher matcher_for(std::string_view text) const;

  std::string_view section_;
  std::string text_;
  Matcher matches_;
};

}  // namespace offtrace::harness
