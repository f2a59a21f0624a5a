// Lets experiments reach the code inside a phar.
//
// Opcache's blacklist cannot name a file in a phar, and php cannot be shown a stand-in for one. So
// an experiment loads plain copies of those files, to which every include is led. The copies still
// give the phar as their place, and so read their data from it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "harness/model/target.h"
#include "reducers/source.h"
#include "support/files.h"

namespace offtrace::reducers {

bool is_in_phar(std::string_view path);
bool has_phar(const Texts& sources);

// Adds those of `paths` that lie in a phar, and cuts each phar itself down to its stub. PHP does
// the reading, in one short run, so every format and compression works.
void read_phars(harness::Target& target, const harness::Subject& application,
                const std::vector<std::string>& paths, Texts& sources);

// Phar::mapPhar() and its like ask which phar is running, and in a copy none is. This answers them
// for the file at `path`.
void name_own_phar(const std::string& path, const Node& call, Rewrite& rewrite);

class UnpackedPhars {
 public:
  // Does nothing if none of the sources is in a phar. `application` must outlive it.
  UnpackedPhars(const harness::Subject& application, const Texts& sources);

  // What has to be done to a source before an experiment edits it.
  Source::Preparation preparation_for(const std::string& path) const;

  // The variant as it can be run, if it edits a source or keeps one from opcache.
  harness::Subject runnable(harness::Subject variant) const;

 private:
  const harness::Subject& application_;
  std::unique_ptr<support::ScratchFolder> folder_;
  std::map<std::string, std::string> copies_;  // where each file of a phar lies, by its own path
  Texts redirected_;                           // the other sources that include something
};

}  // namespace offtrace::reducers
