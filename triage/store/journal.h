// Remembers what became of each input of a triage, so that an interrupted one resumes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "triage/triage.h"

namespace offtrace::triage {

// An input is known by its text, so one that was moved is still done and one that was edited is
// not.
class Journal {
 public:
  // `setup` describes the target and its options: an entry made under others does not count.
  Journal(const std::filesystem::path& campaign, std::string setup)
      : folder_(campaign / "inputs"), setup_(std::move(setup)) {}

  // Throws support::Error for a damaged entry.
  std::optional<Ruling> find(const harness::Subject& subject) const;
  void record(const harness::Subject& subject, const std::string& path, const Ruling& ruling) const;

 private:
  std::filesystem::path entry_for(const harness::Subject& subject) const;

  std::filesystem::path folder_;
  std::string setup_;
};

}  // namespace offtrace::triage
