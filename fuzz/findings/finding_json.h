// The format of finding.json. Users keep these files, so what earlier versions wrote must still
// read.
#pragma once

#include "fuzz/findings/store.h"

namespace offtrace::fuzz {

Json finding_json(const Finding& finding, const std::string& id);
Json signature_json(const reducers::Signature& signature);

// Throws support::Error, or the JSON library's errors.
void read_finding_json(const Json& json, StoredFinding& finding);

}  // namespace offtrace::fuzz
