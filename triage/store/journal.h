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
  // `setup` describes the builds and their options: an entry made under others does not count.
  Journal(const std::filesystem::path& campaign, std::string setup, Salvage salvage)
      : folder_(campaign / "inputs"), setup_(std::move(setup)), salvage_(std::move(salvage)) {}

  std::optional<Ruling> find(const harness::Subject& subject) const;
  void record(const harness::Subject& subject, const std::string& path, const Ruling& ruling) const;

 private:
  std::filesystem::path entry_for(const harness::Subject& subject) const;

  std::filesystem::path folder_;
  std::string setup_;
  Salvage salvage_;
};

}  // namespace offtrace::triage
