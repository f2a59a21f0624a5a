// Finds out what a php binary is by running it, since a version number says little about a build.
#pragma once

#include <string>

#include "harness/model/target.h"
#include "harness/php/launch/launcher.h"

namespace offtrace::harness::php {

struct Options {
  std::string path;  // or a name in PATH
  Ini ini;           // -d
  std::vector<std::string> wrapper;
  bool contained = true;
  bool fork_server = true;
};

struct Build {
  TargetInfo info;
  LaunchOptions launch;   // as yet without a fork server
  std::string extension;  // the zend_extension that loads opcache, unless it is built in
  std::filesystem::path extension_file;
  std::filesystem::path code_file;  // the binary, also behind a script that starts an emulator
  std::vector<std::filesystem::path> files;  // all that its build_id is of
  bool has_opcache = false;
  std::filesystem::path extension_folder;
  std::vector<std::string> built_in_extensions;  // in lower case
  // What even a trivial script reads and draws.
  protocol::Brief::Report idle;
  Ini users;  // their -d, less any zend_extension that is not for this build
};

// Throws support::Error unless the binary is a php, php-cgi or php-fpm that starts.
Build identify(const Options& options);

}  // namespace offtrace::harness::php
