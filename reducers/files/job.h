// `reduce`: shrinks one of the user's inputs, with the best result so far always in a file.
#pragma once

#include "reducers/files/reduction_files.h"

namespace offtrace::reducers {

struct JobOptions {
  std::string out;
  std::string test;  // the user's script, if that is the judge
  harness::Limits limits;
  unsigned jobs = 1;
  std::optional<support::Seconds> time;
  bool keeps_settings = false;
  harness::OnStatus on_status = [](std::string_view) {};
  harness::OnStatus on_note = [](std::string_view) {};
};

struct JobResult {
  enum class End : std::uint8_t {
    Reduced,
    NoDivergence,    // see `reduction.judgement`
    NotInteresting,  // to the user's script
    NoProgress,
  };

  End end = End::Reduced;
  std::string why;       // of NotInteresting and NoProgress
  harness::Input input;  // what `reduction.judgement` is of, if that has runs
  Reduction reduction;
  std::vector<std::string> files;     // that hold the result, the script first
  std::vector<std::string> literals;  // what it has left of the user's, to check before posting
  std::string warning;                // why it must not be posted
  std::vector<std::pair<std::string, harness::Judgement>> other_bugs;  // each with its file
};

class Job {
 public:
  // Throws support::Error for an `out` that must not be written, and for a file past the parser's
  // limits.
  Job(harness::Input input, JobOptions options);

  // The two ways to reduce a single file.
  JobResult on_target(harness::Target& target);
  JobResult by_script();

  // The rest is also for the reduction of an application.
  const harness::Input& input() const { return input_; }
  const JobOptions& options() const { return options_; }

  // Stops `work` soon after the time is up, even in the middle of a run.
  JobResult within_time(const std::function<JobResult()>& work);

  // `save` is given each better program, and returns the files that it wrote, if any.
  using Save = std::function<std::vector<std::string>(const Reproducer&)>;
  ReduceOptions options_that_save(const Save& save, std::size_t tokens_before,
                                  const harness::Target* target);

  void note_saved() { has_saved_ = true; }

  // What was saved last, for a reduction that did not come to its end.
  JobResult cut_short() const;

  std::vector<std::string> literals_of(const Reproducer& result,
                                       const harness::Target* target) const;
  support::Seconds elapsed() const { return stopwatch_.elapsed(); }

 private:
  ReduceOptions options_that_save_to_out(harness::Target* target);

  support::Stopwatch stopwatch_;
  harness::Input input_;
  JobOptions options_;
  ReductionFiles files_;
  JobResult saved_;
  bool has_saved_ = false;
};

}  // namespace offtrace::reducers
