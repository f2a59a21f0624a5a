#include "triage/store/journal.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "support/hash.h"
#include "support/text.h"

namespace offtrace::triage {

std::optional<Ruling> Journal::find(const harness::Subject& subject) const {
  std::optional<Ruling> ruling;
  const std::filesystem::path entry = entry_for(subject);
  salvage_.read(entry, [&] {
    read_stored(entry, [&](const Json& json) {
      ruling = json.contains("known") ? Ruling{Ruling::Standing::Known, json.at("known")}
                                      : Ruling{Ruling::Standing::Repeat, json.at("finding")};
    });
  });
  return ruling;
}

void Journal::record(const harness::Subject& subject, const std::string& path,
                     const Ruling& ruling) const {
  const char* field = ruling.standing == Ruling::Standing::Known ? "known" : "finding";
  write_stored(entry_for(subject), {{"file", support::valid_utf8(path)}, {field, ruling.name}});
}

std::filesystem::path Journal::entry_for(const harness::Subject& subject) const {
  return folder_ / fmt::format("{:016x}.json", subject.hash(support::stable_hash(setup_)));
}

}  // namespace offtrace::triage
