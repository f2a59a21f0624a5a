// The files that `reduce` writes: the best program so far, and any other bugs beside it.
#pragma once

#include <filesystem>
#include <string>

#include "harness/phpt/inputs.h"
#include "reducers/reducer.h"

namespace offtrace::reducers {

class ReductionFiles {
 public:
  // Throws support::Error if `out` is the input, is named by `test_command`, holds something that
  // offtrace did not write, or is not a place for a file.
  ReductionFiles(const harness::Input& input, std::string out, std::string_view test_command);

  // Throws support::Error if `out` is an earlier result that the input now includes. Costs a run if
  // it exists.
  void check_not_loaded(harness::Target& target, const harness::Limits& limits) const;

  // With a target, a .phpt gets the settings that show the bug and the right output.
  void save(const Reproducer& reproducer, harness::Target* target,
            const harness::Limits& limits) const;
  // What save() wrote last, as the user will run it.
  harness::Input read_result(const Reproducer& best, harness::Target& target,
                             const harness::Limits& limits) const;
  // Returns where it went: a new file such as `small.other-1.php`.
  std::string save_other(const OtherBug& bug) const;

  // The program in the form of the input, as a test script is to see it.
  std::string like_input(const harness::Subject& subject) const;

 private:
  const harness::Input& input_;
  std::filesystem::path out_;
  bool writes_test_;
};

}  // namespace offtrace::reducers
