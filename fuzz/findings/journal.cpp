#include "fuzz/findings/journal.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "support/hash.h"
#include "support/text.h"

namespace offtrace::fuzz {

std::optional<Ruling> Journal::find(const diff::Program& program) const {
  std::optional<Ruling> ruling;
  if (!exists(entry_for(program))) return ruling;
  read_stored(entry_for(program), [&](const Json& json) {
    ruling = json.contains("known") ? Ruling{Ruling::Standing::Known, json.at("known")}
                                    : Ruling{Ruling::Standing::Repeat, json.at("finding")};
  });
  return ruling;
}

void Journal::record(const diff::Program& program, const std::string& path,
                     const Ruling& ruling) const {
  const char* field = ruling.standing == Ruling::Standing::Known ? "known" : "finding";
  write_stored(entry_for(program), {{"file", support::valid_utf8(path)}, {field, ruling.name}});
}

std::filesystem::path Journal::entry_for(const diff::Program& program) const {
  std::uint64_t hash = support::stable_hash(program.source, support::stable_hash(setup_));
  for (const auto& [name, value] : program.ini)
    hash = support::stable_hash(fmt::format("{}={}", name, value), hash);
  return folder_ / fmt::format("{:016x}.json", hash);
}

}  // namespace offtrace::fuzz
