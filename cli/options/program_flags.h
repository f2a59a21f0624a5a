// The options that say what a user's program is given, and the command after `--`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/options/command.h"
#include "cli/options/target_flags.h"
#include "harness/php/web/pool.h"
#include "harness/phpt/inputs.h"
#include "harness/site/servers.h"

namespace offtrace::cli {

class ProgramFlags {
 public:
  void describe(Usage& usage);

  bool has_command() const { return !command_.empty(); }
  // Whether even a lone file is to be taken for a whole application.
  bool is_application() const {
    return has_command() || !servers_.empty() || soak_ || !modes_.is_all();
  }

  // The files to read: those given, or else the command's script. Throws support::Error unless it
  // is one or the other.
  std::vector<std::string> or_script(std::vector<std::string> paths) const;

  // Reads one of those, and gives it what the options say. Throws support::Error.
  harness::Input read(const std::string& path) const;

  harness::Limits limits(const TargetFlags& target) const {
    return target.limits(has_command() ? harness::kCommandLimits : harness::kGenerousLimits);
  }

  // Throws support::Error if the target cannot do what they ask. Says what is going to be real.
  void check(const harness::Target& target) const;

 private:
  void describe_site(Usage& usage);

  std::vector<std::string> command_;
  std::filesystem::path php_ini_;
  std::optional<std::string> input_;
  unsigned requests_ = 1;
  std::vector<harness::WebRequest> web_requests_;
  harness::php::Pool pool_;
  std::vector<harness::Pattern> ignored_;
  std::vector<harness::Server> servers_;
  unsigned workers_ = 1;
  std::optional<support::Seconds> soak_;
  harness::ModeChoice modes_;
};

}  // namespace offtrace::cli
