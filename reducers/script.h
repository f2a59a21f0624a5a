// The predicate of `reduce --test`: a script in the style of C-Reduce, whose exit status 0 means
// that the candidate in its working folder is interesting.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "reducers/predicate.h"
#include "support/files.h"
#include "support/process.h"

namespace offtrace::reducers {

class Script : public Predicate {
 public:
  // Gives the content of the candidate's file: its source, or a .phpt around it.
  using Render = std::function<std::string(const Reproducer&)>;

  // `command` is a file or a line for the shell. Paths in it are relative to the current folder.
  Script(const std::string& command, std::string file_name, Render render, unsigned jobs);

  // Runs the script on the original, and scales the time-out of later runs to this one.
  support::ProcessResult calibrate(const Reproducer& original, support::Seconds timeout);

  bool holds(const Reproducer& candidate, unsigned job) override;

 private:
  support::ProcessResult run(const Reproducer& candidate, unsigned job);

  std::vector<std::string> arguments_;
  std::string file_name_;
  Render render_;
  std::deque<support::ScratchFolder> folders_;  // one for each job
  support::Seconds timeout_{};
};

}  // namespace offtrace::reducers
