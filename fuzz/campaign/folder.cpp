#include "fuzz/campaign/folder.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/text.h"

namespace offtrace::fuzz {
namespace {

namespace fs = std::filesystem;

std::string file_name(const std::string& source, std::string_view extension) {
  return fmt::format("{:016x}{}", support::stable_hash(source), extension);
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

Stats CampaignFolder::load_stats() const {
  Stats whole;
  read_if_sound(path() / "stats.json", [&](const triage::Json& json) {
    Stats stats;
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
    whole = std::move(stats);
  });
  return whole;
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
  triage::write_stored(path() / "stats.json", json);
}

Coverage CampaignFolder::load_coverage() const {
  Coverage coverage;
  read_if_sound(path() / "coverage.json", [&](const triage::Json& json) {
    json.at("features").get_to(coverage.features);
    json.at("opcodes").get_to(coverage.opcodes);
  });
  return coverage;
}

void CampaignFolder::save(const Coverage& coverage) const {
  triage::write_stored(path() / "coverage.json",
                       {{"opcodes", coverage.opcodes}, {"features", coverage.features}}, -1);
}

// Each block is a letter: "." if it is dark, "r" if it was reached, and "c" if by the corpus.
BlockCoverage CampaignFolder::load_blocks() const {
  BlockCoverage whole;
  read_if_sound(path() / "blocks.json", [&](const triage::Json& json) {
    BlockCoverage blocks = {json.at("code_id"), json.at("target")};
    for (const triage::Json& piece : json.at("pieces")) {
      const std::string letters = piece.at(1);
      blocks.pieces.push_back({piece.at(0), static_cast<std::uint32_t>(letters.size())});
      for (const char letter : letters) {
        blocks.reached.push_back(letter != '.');
        blocks.in_corpus.push_back(letter == 'c');
      }
    }
    whole = std::move(blocks);
  });
  return whole;
}

void CampaignFolder::save(const BlockCoverage& blocks) const {
  if (blocks.code_id.empty()) return;
  triage::Json json = {{"code_id", blocks.code_id}, {"target", blocks.target}};
  std::size_t block = 0;
  for (const harness::Piece& piece : blocks.pieces) {
    std::string letters;
    for (; letters.size() < piece.blocks; ++block)
      letters += blocks.in_corpus[block] ? 'c' : blocks.reached[block] ? 'r' : '.';
    json["pieces"].push_back(triage::Json::array({support::valid_utf8(piece.function), letters}));
  }
  triage::write_stored(path() / "blocks.json", json, -1);
}

std::vector<CorpusEntry> CampaignFolder::load_corpus() const {
  std::vector<CorpusEntry> entries;
  for (const fs::path& file : support::files_in(path() / "corpus", ".php")) {
    CorpusEntry entry;
    const bool is_sound = salvage().read(file, [&] {
      entry.source = support::read_file(file);
      if (entry.source.empty()) throw support::Error(file.string() + " is damaged: it is empty");
    });
    if (!is_sound) continue;
    read_if_sound(path() / "features" / file_name(entry.source, ".json"),
                  [&](const triage::Json& json) { json.at("features").get_to(entry.features); });
    entries.push_back(std::move(entry));
  }
  return entries;
}

void CampaignFolder::add_to_corpus(const CorpusEntry& entry) const {
  if (!entry.features.empty())
    triage::write_stored(path() / "features" / file_name(entry.source, ".json"),
                         {{"features", entry.features}}, -1);
  support::write_file(path() / "corpus" / file_name(entry.source, ".php"), entry.source);
}

void CampaignFolder::remove_from_corpus(const CorpusEntry& entry) const {
  fs::remove(path() / "corpus" / file_name(entry.source, ".php"));
  fs::remove(path() / "features" / file_name(entry.source, ".json"));
}

}  // namespace offtrace::fuzz
