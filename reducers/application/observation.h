// A bundle's files as trees, with what a run did in them. It costs that run.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "reducers/application/trials.h"
#include "reducers/source.h"

namespace offtrace::reducers {

bool is_located(const Site& site);  // an include that goes through the bundle's locator
bool is_branch(const Site& site);

class Observation {
 public:
  struct Visit {
    const Site* statement;
    std::size_t depth;  // of the stack of calls
  };

  Observation(Trials& trials, harness::Subject bundle);

  // It has only the files that are still among `sources`.
  harness::Subject edited(const std::function<void(const Source&, Rewrite&)>& edit) const;

  std::map<std::string, Source> sources;  // that were loaded. The script has the empty name.
  std::set<const Site*> ran;              // branches and statements
  std::vector<Visit> first_visits;        // in order
  std::map<const Site*, std::set<std::string>> loads;  // the paths that each include asked for
  std::vector<std::pair<const Site*, std::string>> finished;  // includes, in that order

 private:
  void instrument(const Outline& outline, Rewrite& rewrite);
  void read_note(const std::vector<std::string_view>& fields);

  harness::Subject bundle_;
  std::vector<const Site*> sites_;
  std::set<std::string> asked_;
};

}  // namespace offtrace::reducers
