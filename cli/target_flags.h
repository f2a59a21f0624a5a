// The options of every command that runs programs.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "engine/diff/target.h"

namespace offtrace::cli {

class TargetFlags {
 public:
  explicit TargetFlags(bool checkers_by_default = true) { options_.checkers = checkers_by_default; }

  // --php, -d, --fault, --checkers, --wrapper, --containment, --fork-server, --jobs, --timeout
  // and --max-steps.
  void describe(Usage& usage);

  // One target for each --php, or else the built-in engine. Prints their notes.
  std::vector<std::unique_ptr<diff::Target>> open_all() const;
  // For a command that takes only one: refuses a second --php.
  std::unique_ptr<diff::Target> open_one() const;

  unsigned jobs() const;
  // `defaults`, as --timeout and --max-steps change them.
  diff::Limits limits(diff::Limits defaults) const;
  const diff::TargetOptions& options() const { return options_; }  // but for `php`

 private:
  std::vector<std::string> php_;
  diff::TargetOptions options_;
  std::optional<unsigned> jobs_;
  std::optional<support::Seconds> timeout_;
  std::optional<std::uint64_t> max_steps_;
};

}  // namespace offtrace::cli
