// The JSON files of a campaign. Each has a `format` number.
//
// New fields may appear without a new number, so readers skip what they do not know and give a
// default to what is missing. The number rises only when a field changes its meaning.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <functional>

#include "harness/model/family.h"
#include "support/error.h"

namespace offtrace::triage {

using Json = nlohmann::ordered_json;

inline constexpr int kFormat = 1;

// The file is sound, and a later offtrace wrote it.
class NewerFormat : public support::Error {
 public:
  using support::Error::Error;
};

// Passes the file's contents to `take`. Throws support::Error, naming the file, if it is not JSON,
// is of a newer format, or lacks what `take` needs.
void read_stored(const std::filesystem::path& path, const std::function<void(Json&)>& take);

// The same for JSON that is a part of the file at `path`.
void read_stored_text(std::string_view text, const std::filesystem::path& path,
                      const std::function<void(Json&)>& take);

// Adds the format number, and replaces the file in one step.
void write_stored(const std::filesystem::path& path, const Json& fields, int indent = 2);

// The fields of a stored `target` that give its family.
Json family_json(const harness::Family& family);
harness::Family read_family(const Json& target);

}  // namespace offtrace::triage
