// Notes the values that reach one function of an application, as code that calls it again.
#pragma once

#include <string>
#include <vector>

#include "reducers/application/trials.h"
#include "reducers/source.h"

namespace offtrace::reducers {

struct Recording {
  struct Call {
    std::string setup;     // statements that build its objects
    std::string receiver;  // an object's variable, a class, or nothing for a function
    std::vector<std::string> arguments;
    std::uint64_t times = 1;  // in a row
  };

  std::vector<Call> calls;  // the first ones
  std::uint64_t total = 0;
  // The first values that each of its outward calls gave, by the call's place among those.
  std::map<std::size_t, std::vector<std::string>> results;
  std::string error_level;
  std::map<std::string, std::string> constants;  // that the application defined, with their values
  // Those of the first call, from the nearest: the file and the bare name of each.
  std::vector<std::pair<std::string, std::string>> callers;
};

// The calls in a routine that lead out of its file, to other code or to a server. In source order.
std::vector<const Site*> outward_calls(const Source& source, const Routine& routine);

// `source` is that of the file at `path`, with its comments. The calls before number `first` are
// passed over. Costs a run.
Recording record_calls(Trials& trials, const std::string& path, const Source& source,
                       const Routine& routine, std::uint64_t first, bool with_results = false);

}  // namespace offtrace::reducers
