// Has the JIT compile sooner, so that the code which only makes a program hot can go.
#include "reducers/passes/passes.h"

namespace offtrace::reducers {

bool hurry(Search& search) {
  const std::vector<harness::Configuration> rows =
      search.profile().more_eager(search.best().configuration);
  const auto make = [&](std::size_t index) {
    return Reproducer{search.best().subject, rows[index]};
  };
  return search.choose(0, rows.size(), make).has_value();
}

}  // namespace offtrace::reducers
