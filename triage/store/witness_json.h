// Witnesses and their signatures, as a finding's folder and the cache keep them.
#pragma once

#include "triage/causes/witness.h"
#include "triage/store/stored_json.h"

namespace offtrace::triage {

Json signature_json(const Signature& signature, const std::string& setup);
// One of another version is kept to show, and is left without a setup.
void read_signature(const Json& json, Witness& witness);

Json witness_json(const Witness& witness);
Witness read_witness(const Json& json);

}  // namespace offtrace::triage
