// The findings of a campaign or a triage, one folder each under findings/.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "triage/explain/finding.h"
#include "triage/grouping/catalogue.h"
#include "triage/store/salvage.h"
#include "triage/stored_json.h"

namespace offtrace::triage {

// Reads the finding in `folder`. Throws support::Error.
StoredFinding load_finding(const std::filesystem::path& folder);
// Those under findings/ in `campaign`, by seniority. Throws support::Error.
std::vector<StoredFinding> load_findings(const std::filesystem::path& campaign,
                                         const Salvage& salvage);

// Gives the finding an id, which it keeps for good, unless it has had one as a witness. Its folder
// appears whole or not at all.
StoredFinding store_finding(const std::filesystem::path& campaign, const Finding& found,
                            std::string id = "");

// Only these fields of its finding.json change, so what other versions wrote there stays.
void update_finding(const std::filesystem::path& folder, const Json& fields);

// Writes what differs between two states of one finding to its folder.
void save_change(const StoredFinding& before, const StoredFinding& after);
void save_changes(Catalogue& catalogue);

// Its entry in the `findings` list of the JSON output.
Json summary_json(const StoredFinding& finding);

}  // namespace offtrace::triage
