// What the commands that deal with findings share.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "cli/command.h"
#include "triage/causes/catalogue.h"

namespace offtrace::cli {

// Its title, after the user's label for it.
std::string title_line(const triage::StoredFinding& finding);
// Its id and title, and below them the path of its reproducer. `stream` decides about colour.
std::string finding_line(const triage::StoredFinding& finding, std::FILE* stream);
// For one that was fixed and is back.
std::string regression_line(const triage::StoredFinding& finding, std::FILE* stream);

void describe_lessons(Usage& usage, std::vector<std::string>& files);

// Throws support::Error unless it is a folder that --out has named.
void require_findings_in(const std::string& folder);
// The folder's findings, with its own lessons and those in `lessons`.
triage::Catalogue read_catalogue(const std::string& folder, const triage::Salvage& salvage,
                                 const std::vector<std::string>& lessons);

}  // namespace offtrace::cli
