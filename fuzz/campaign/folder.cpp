#include "fuzz/campaign/folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <optional>

#include "harness/phpt.h"
#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "triage/finding.h"

namespace offtrace::fuzz {
namespace {

namespace fs = std::filesystem;

std::string file_name(const std::string& source, std::string_view extension) {
  return fmt::format("{:016x}{}", support::stable_hash(source), extension);
}

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (entry.is_regular_file() && entry.path().extension() == extension)
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

// Nothing, if a campaign has removed the file since it was listed.
std::optional<std::string> read_if_there(const fs::path& file) {
  try {
    return support::read_file(file);
  } catch (const support::Error&) {
    if (fs::exists(file)) throw;
    return std::nullopt;
  }
}

// What support::write_file() was writing when a kill came.
void remove_drafts(const fs::path& folder) {
  for (const fs::path& file : files_in(folder, ".tmp")) {
    if (file.filename().native().starts_with(".offtrace-")) fs::remove(file);
  }
}

Counts read_counts(const triage::Json& json) {
  Counts counts = {.seconds = json.value("seconds", 0.0)};
#define ROW(member) counts.member = json.value(#member, std::uint64_t{0});
  OFFTRACE_COUNTS(ROW)
#undef ROW
  return counts;
}

}  // namespace

triage::Json counts_json(const Counts& counts) {
  triage::Json json = {{"seconds", counts.seconds}};
#define ROW(member) json[#member] = counts.member;
  OFFTRACE_COUNTS(ROW)
#undef ROW
  return json;
}

CampaignFolder CampaignFolder::hold(fs::path path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error)
    throw support::Error(
        fmt::format("cannot make the folder {}: {}", path.string(), error.message()));
  support::Descriptor lock(open(path.c_str(), O_DIRECTORY | O_CLOEXEC));
  if (!lock.is_open()) support::throw_errno("cannot open the folder " + path.string());
  // Some network file systems cannot lock a folder, which is no reason to refuse them.
  if (flock(lock.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw support::Error(
        fmt::format("another campaign is running in {}; give each its own --out", path.string()));
  }
  CampaignFolder folder(std::move(path));
  folder.lock_ = std::move(lock);
  // A folder of a newer format is refused before anything in it is touched.
  folder.load_stats();
  for (const char* inner : {"", "corpus", "features", "hits"}) remove_drafts(folder.path_ / inner);
  fs::create_directories(folder.path_ / "corpus");
  return folder;
}

Stats CampaignFolder::load_stats() const {
  Stats stats;
  if (!fs::exists(path_ / "stats.json")) return stats;
  triage::read_stored(path_ / "stats.json", [&](const triage::Json& json) {
    stats.target = json.at("target").at("name");
    stats.family = triage::read_family(json.at("target"));
    stats.counts = read_counts(json);
    for (const triage::Json& stream : json.value("streams", triage::Json::array())) {
      const std::string seed = stream.at("seed");
      stats.streams.push_back({std::strtoull(seed.c_str(), nullptr, 10),
                               {stream.at("shard"), stream.at("shards")},
                               stream.at("next"),
                               read_counts(stream.value("counts", triage::Json::object()))});
    }
    for (const triage::Json& sample : json.value("history", triage::Json::array())) {
      stats.history.push_back({sample.at("seconds"), sample.at("programs"), sample.at("features"),
                               sample.at("findings")});
    }
  });
  return stats;
}

void CampaignFolder::save(const Stats& stats) const {
  triage::Json json = {{"target", triage::family_json(stats.family)}};
  json["target"]["name"] = stats.target;
  json.update(counts_json(stats.counts));
  for (const Stream& stream : stats.streams) {
    // The seed is text, because JavaScript and jq round large numbers.
    json["streams"].push_back({{"seed", std::to_string(stream.seed)},
                               {"shard", stream.shard.index},
                               {"shards", stream.shard.count},
                               {"next", stream.next},
                               {"counts", counts_json(stream.counts)}});
  }
  for (const Sample& sample : stats.history) {
    json["history"].push_back({{"seconds", sample.seconds},
                               {"programs", sample.programs},
                               {"features", sample.features},
                               {"findings", sample.findings}});
  }
  triage::write_stored(path_ / "stats.json", json);
}

Coverage CampaignFolder::load_coverage() const {
  Coverage coverage;
  if (!fs::exists(path_ / "coverage.json")) return coverage;
  triage::read_stored(path_ / "coverage.json", [&](const triage::Json& json) {
    json.at("features").get_to(coverage.features);
    json.at("opcodes").get_to(coverage.opcodes);
  });
  return coverage;
}

void CampaignFolder::save(const Coverage& coverage) const {
  triage::write_stored(path_ / "coverage.json",
                       {{"opcodes", coverage.opcodes}, {"features", coverage.features}}, -1);
}

std::vector<CorpusEntry> CampaignFolder::load_corpus() const {
  std::vector<CorpusEntry> entries;
  for (const fs::path& file : files_in(path_ / "corpus", ".php")) {
    CorpusEntry entry = {support::read_file(file)};
    const fs::path features = path_ / "features" / file_name(entry.source, ".json");
    if (fs::exists(features))
      triage::read_stored(
          features, [&](const triage::Json& json) { json.at("features").get_to(entry.features); });
    entries.push_back(std::move(entry));
  }
  return entries;
}

void CampaignFolder::add_to_corpus(const CorpusEntry& entry) const {
  if (!entry.features.empty())
    triage::write_stored(path_ / "features" / file_name(entry.source, ".json"),
                         {{"features", entry.features}}, -1);
  support::write_file(path_ / "corpus" / file_name(entry.source, ".php"), entry.source);
}

void CampaignFolder::remove_from_corpus(const CorpusEntry& entry) const {
  fs::remove(path_ / "corpus" / file_name(entry.source, ".php"));
  fs::remove(path_ / "features" / file_name(entry.source, ".json"));
}

std::vector<harness::Subject> CampaignFolder::load_hits() const {
  std::vector<harness::Subject> hits;
  for (const fs::path& file : files_in(path_ / "hits", ".phpt")) {
    if (const auto text = read_if_there(file))
      hits.push_back(harness::Phpt::parse(*text, file.string()).subject());
  }
  return hits;
}

void CampaignFolder::replace_hits(const std::vector<harness::Subject>& hits) const {
  std::vector<fs::path> stale = files_in(path_ / "hits", ".phpt");
  for (const harness::Subject& hit : hits) {
    const fs::path file = path_ / "hits" / file_name(hit.script, ".phpt");
    if (std::erase(stale, file) == 0)
      support::write_file(file, triage::as_phpt("A hit that has not been reduced", hit, hit.ini));
  }
  for (const fs::path& file : stale) {
    // A file that someone else put there is theirs.
    const harness::Subject hit =
        harness::Phpt::parse(support::read_file(file), file.string()).subject();
    if (file.filename() == file_name(hit.script, ".phpt")) fs::remove(file);
  }
}

}  // namespace offtrace::fuzz
