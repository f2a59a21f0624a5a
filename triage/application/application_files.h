// The files that `reduce` makes of an application: a script, any others that it needs, and a test.
#pragma once

#include <filesystem>

#include "reducers/reducer.h"
#include "reducers/source.h"

namespace offtrace::triage {

class ApplicationFiles {
 public:
  // Throws support::Error if a file that it may write is one of the sources, or else the user's.
  ApplicationFiles(std::filesystem::path out, const harness::Subject& application,
                   const reducers::Texts& sources);

  // Of the other files, which lie beside the script.
  std::string stem() const { return out_.stem(); }
  const std::filesystem::path& script() const { return script_; }

  // Until there is a better one: a script that starts the application where it lies.
  void save_start(const harness::Subject& application) const;

  // The best result while the search goes on. Returns what it wrote, the script first.
  std::vector<std::string> save_so_far(const harness::Subject& subject) const;

  // Adds a test if --out asks for one, or the script is not all. Returns every file, the script
  // first.
  std::vector<std::string> save_result(const reducers::Reduction& reduction,
                                       const harness::TargetProfile& profile) const;

 private:
  // Also removes the other files of an earlier result.
  std::vector<std::string> save(const harness::Subject& subject) const;
  std::filesystem::path beside(const std::string& name) const { return out_.parent_path() / name; }
  std::filesystem::path test_file() const;
  std::filesystem::path request_file() const { return harness::request_file_for(script_); }
  bool is_other_file(const std::string& name) const;

  std::filesystem::path out_;
  std::filesystem::path script_;
};

}  // namespace offtrace::triage
