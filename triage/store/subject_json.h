// What a stored program is given, apart from its settings.
#pragma once

#include "harness/subject.h"
#include "triage/store/stored_json.h"

namespace offtrace::triage {

// It has only the fields that are set, so it is empty for a generated program.
Json surroundings_json(const harness::Subject& subject);
void read_surroundings(const Json& json, harness::Subject& subject);

// A string, or an array of numbers for bytes that are not UTF-8.
Json bytes_json(const std::string& bytes);
std::string read_bytes(const Json& json);

}  // namespace offtrace::triage
