// Which code of an application is miscompiled and how to get round that, for people and for
// scripts.
#pragma once

#include <nlohmann/json.hpp>

#include <memory>
#include <span>

#include "cli/inquiry.h"
#include "cli/known_cause.h"

namespace offtrace::cli {

struct BlameReport {
  std::vector<harness::Culprit> culprits;
  std::vector<harness::Workaround> workarounds;
  std::optional<KnownCause> known;
  std::vector<std::string> right_on;  // of the other targets
  std::vector<std::string> wrong_on;
  bool needs_phar = false;  // and so there are no culprits

  // The inquiry is on the first of `targets`, and has diverged. The files of workarounds go to
  // `folder`.
  static BlameReport make(Inquiry& inquiry,
                          std::span<const std::unique_ptr<harness::Target>> targets,
                          const harness::Limits& limits, const std::filesystem::path& folder);

  std::string text() const;
  nlohmann::ordered_json json() const;
};

}  // namespace offtrace::cli
