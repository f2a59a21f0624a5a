// A reduced and diagnosed divergence: all that a report is made from.
#pragma once

#include <string>
#include <vector>

#include "reducers/reducer.h"
#include "reducers/triage/diagnosis.h"

namespace offtrace::reducers {

struct Bug {
  Reduction reduction;
  Diagnosis diagnosis;

  diff::TargetInfo target;
  diff::Ini common_ini;
  // Of the offtrace command that shows it again on the built-in engine.
  std::vector<std::string> target_arguments;
};

// Such as "Tracing JIT: wrong output with bitwise and comparison".
std::string title_of(const Bug& bug);

// A shell command that runs repro.php in the failing configuration.
std::string reproducing_command(const Bug& bug);

// One line of Markdown for each thing that was varied, with its results.
std::vector<std::string> what_matters(const Bug& bug);

// The text of report.md, laid out like php-src's bug form.
std::string report_markdown(const Bug& bug);

// Long outputs are shown from the line where they part.
std::string excerpt(std::string_view output, std::string_view other);

}  // namespace offtrace::reducers
