// Programs and their signatures, as findings, hits and the cache keep them.
#pragma once

#include "harness/model/subject.h"
#include "triage/grouping/record.h"
#include "triage/stored_json.h"

namespace offtrace::triage {

// What a program is given, apart from its settings. It has only the fields that are set, so it is
// empty for a generated program.
Json surroundings_json(const harness::Subject& subject);
void read_surroundings(const Json& json, harness::Subject& subject);

// A string, or an array of numbers for bytes that are not UTF-8.
Json bytes_json(const std::string& bytes);
std::string read_bytes(const Json& json);

Json signature_json(const Signature& signature, const std::string& setup);
// One of another version is kept to show, and is left without a setup.
void read_signature(const Json& json, Witness& witness);

Json witness_json(const Witness& witness);
Witness read_witness(const Json& json);

}  // namespace offtrace::triage
