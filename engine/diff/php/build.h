// Finds out what a php binary is by running it, since a version number says little about a build.
#pragma once

#include <string>

#include "engine/diff/php/launcher.h"
#include "engine/diff/target.h"

namespace offtrace::diff::php {

struct Build {
  TargetInfo info;
  LaunchOptions launch;   // as yet without a fork server
  std::string extension;  // the zend_extension that loads opcache, unless it is built in
  std::filesystem::path extension_file;
  bool has_opcache = false;
};

// Throws support::Error unless the binary is a command-line PHP that starts.
Build identify(const TargetOptions& options);

// One line on why a run of a trivial script failed.
std::string describe_failure(const Outcome& outcome);

}  // namespace offtrace::diff::php
