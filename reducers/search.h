// Holds the best program so far, and tests candidates against it on behalf of the passes.
//
// Jobs test candidates ahead of their turn, but the first in order that holds is always the one
// kept, so the result does not depend on the number of jobs.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "reducers/defects.h"
#include "reducers/options.h"
#include "reducers/rewrite.h"

namespace offtrace::reducers {

class Search {
 public:
  Search(Predicate& predicate, const Reproducer& start, const ReduceOptions& options);
  ~Search();

  const Reproducer& best() const;
  bool parses() const;
  const Outline& outline() const;  // only if it parses
  const harness::TargetProfile& profile() const { return predicate_.profile(); }
  std::uint64_t tests() const { return tests_; }
  // Every program that was the best in its time.
  const std::vector<Reproducer>& history() const { return history_; }

  // Tries every edit, and keeps each that holds and makes the program smaller. After a success it
  // proposes afresh and goes on from the same position. Returns whether it kept any.
  bool shrink(const std::function<Edits(const Outline&)>& propose);

  // Keeps the first edit that holds, whatever it does to the size.
  bool choose(const Edits& edits);
  bool choose(const Edit& edit) { return choose(Edits{edit}); }

  // The same for a whole reproducer.
  bool choose(Reproducer candidate);
  // The same for many, from `first` up to `count`. Returns which one it kept.
  using Maker = std::function<std::optional<Reproducer>(std::size_t)>;
  std::optional<std::size_t> choose(std::size_t first, std::size_t count, const Maker& make);

  // The best program with an edit, or nothing if the edit changes nothing.
  std::optional<Reproducer> edited(const Edit& edit) const;
  // What that program prints when nothing goes wrong, if the predicate can tell.
  std::optional<std::string> reference_output(const Edit& edit);

  void begin_pass(std::string_view name) { pass_ = name; }
  bool out_of_time() const;
  // Lifts the limit on tests, and gives a little more time.
  void begin_tidying();

  // While hasty, shrink() skips the edits that failed before on a program that has changed since.
  // Few of them succeed later, so a thorough round is worth its cost only at the end.
  void set_hasty(bool hasty) { hasty_ = hasty; }

  // Goes back to an earlier best, and from then on has the predicate confirm every success.
  void resume_carefully(std::size_t position);

 private:
  struct Candidate;
  using CandidateMaker = std::function<std::unique_ptr<Candidate>(std::size_t)>;

  std::unique_ptr<Candidate> examine(std::optional<Reproducer> reproducer) const;
  bool is_promising(const Candidate& candidate) const;
  std::optional<std::size_t> keep_first(std::size_t first, std::size_t count,
                                        const CandidateMaker& make);
  void adopt(std::unique_ptr<Candidate> candidate);
  void report(bool improved) const;

  Predicate& predicate_;
  const ReduceOptions& options_;
  std::optional<support::Seconds> time_limit_;
  std::optional<std::uint64_t> most_tests_;
  support::Stopwatch stopwatch_;

  std::unique_ptr<Candidate> best_;
  std::vector<Reproducer> history_;
  std::unordered_set<std::size_t> failed_programs_;  // hashes
  std::unordered_set<std::size_t> failed_edits_;
  std::uint64_t tests_ = 0;
  std::string_view pass_;
  bool hasty_ = false;
  std::uint64_t confirmations_ = 0;
  bool careful_ = false;
};

}  // namespace offtrace::reducers
