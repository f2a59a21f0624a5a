// Keeps the user's paths out of findings/, which is for posting, and in private/<id>.json instead.
#pragma once

#include <filesystem>

#include "triage/explain/finding.h"

namespace offtrace::triage {

struct StoredFinding;

// Without the folders of php, opcache and the input, and without the wrapper's arguments.
Finding for_posting(Finding finding);

// Each of these is given the folder of a finding.

// What for_posting() takes out, and a command that runs on this machine.
void save_private_details(const std::filesystem::path& folder, const Bug& bug);
void copy_private_details(const std::filesystem::path& from, const std::filesystem::path& to);

// Puts back what a script needs to run the finding here. A finding does without them if it was
// copied from elsewhere.
void load_private_details(StoredFinding& finding);

}  // namespace offtrace::triage
