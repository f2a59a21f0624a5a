#include "fuzz/campaign/folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>

#include "engine/diff/phpt.h"
#include "fuzz/findings/finding.h"
#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"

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

bool is_named_after(const fs::path& file, const std::string& source) {
  return file.filename() == file_name(source, ".phpt");
}

}  // namespace

Json counts_json(const Counts& counts) {
  Json json = {{"seconds", counts.seconds}};
#define ROW(member) json[#member] = counts.member;
  OFFTRACE_COUNTS(ROW)
#undef ROW
  return json;
}

CampaignFolder::CampaignFolder(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error)
    throw support::Error(
        fmt::format("cannot make the folder {}: {}", path_.string(), error.message()));
  lock_ = support::Descriptor(open(path_.c_str(), O_DIRECTORY | O_CLOEXEC));
  if (!lock_.is_open()) support::throw_errno("cannot open the folder " + path_.string());
  // Some network file systems cannot lock a folder, which is no reason to refuse them.
  if (flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw support::Error(
        fmt::format("another campaign is running in {}; give each its own --out", path_.string()));
  }
}

Stats CampaignFolder::load_stats() const {
  Stats stats;
  if (!fs::exists(path_ / "stats.json")) return stats;
  read_stored(path_ / "stats.json", [&](const Json& json) {
    stats.target = json.at("target").at("name");
    stats.on_php = json.at("target").at("is_php");
    stats.counts.seconds = json.value("seconds", 0.0);
#define ROW(member) stats.counts.member = json.value(#member, std::uint64_t{0});
    OFFTRACE_COUNTS(ROW)
#undef ROW
    for (const Json& stream : json.value("streams", Json::array())) {
      const std::string seed = stream.at("seed");
      stats.streams.push_back({std::strtoull(seed.c_str(), nullptr, 10),
                               {stream.at("shard"), stream.at("shards")},
                               stream.at("next")});
    }
    for (const Json& sample : json.value("history", Json::array())) {
      stats.history.push_back({sample.at("seconds"), sample.at("programs"), sample.at("features"),
                               sample.at("findings")});
    }
  });
  return stats;
}

void CampaignFolder::save(const Stats& stats) const {
  Json json = {{"target", {{"is_php", stats.on_php}, {"name", stats.target}}}};
  json.update(counts_json(stats.counts));
  for (const Stream& stream : stats.streams) {
    // The seed is text, because JavaScript and jq round large numbers.
    json["streams"].push_back({{"seed", std::to_string(stream.seed)},
                               {"shard", stream.shard.index},
                               {"shards", stream.shard.count},
                               {"next", stream.next}});
  }
  for (const Sample& sample : stats.history) {
    json["history"].push_back({{"seconds", sample.seconds},
                               {"programs", sample.programs},
                               {"features", sample.features},
                               {"findings", sample.findings}});
  }
  write_stored(path_ / "stats.json", json);
}

Coverage CampaignFolder::load_coverage() const {
  Coverage coverage;
  if (!fs::exists(path_ / "coverage.json")) return coverage;
  read_stored(path_ / "coverage.json", [&](const Json& json) {
    json.at("features").get_to(coverage.features);
    json.at("opcodes").get_to(coverage.opcodes);
  });
  return coverage;
}

void CampaignFolder::save(const Coverage& coverage) const {
  write_stored(path_ / "coverage.json",
               {{"opcodes", coverage.opcodes}, {"features", coverage.features}}, -1);
}

std::vector<std::string> CampaignFolder::load_corpus(std::size_t most) const {
  fs::create_directories(path_ / "corpus");
  std::vector<std::string> sources;
  for (const fs::path& file : files_in(path_ / "corpus", ".php")) {
    if (sources.size() < most) sources.push_back(support::read_file(file));
  }
  return sources;
}

void CampaignFolder::add_to_corpus(const std::string& source) const {
  support::write_file(path_ / "corpus" / file_name(source, ".php"), source);
}

std::vector<diff::Program> CampaignFolder::load_hits() const {
  std::vector<diff::Program> hits;
  for (const fs::path& file : files_in(path_ / "hits", ".phpt")) {
    hits.push_back(diff::Phpt::parse(support::read_file(file), file.string()).program());
  }
  return hits;
}

void CampaignFolder::replace_hits(const std::vector<diff::Program>& hits) const {
  std::vector<fs::path> stale = files_in(path_ / "hits", ".phpt");
  for (const diff::Program& hit : hits) {
    const fs::path file = path_ / "hits" / file_name(hit.source, ".phpt");
    if (std::erase(stale, file) == 0)
      support::write_file(file, as_phpt("A hit that has not been reduced", hit, hit.ini));
  }
  for (const fs::path& file : stale) {
    // A file that someone else put there is theirs.
    if (is_named_after(file,
                       diff::Phpt::parse(support::read_file(file), file.string()).program().source))
      fs::remove(file);
  }
}

}  // namespace offtrace::fuzz
