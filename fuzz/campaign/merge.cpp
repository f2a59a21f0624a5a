#include "fuzz/campaign/merge.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "support/error.h"
#include "support/files.h"
#include "support/held_folder.h"
#include "support/interrupt.h"
#include "triage/store/builds.h"
#include "triage/store/known.h"
#include "triage/store/lessons_file.h"
#include "triage/store/private_details.h"

namespace offtrace::fuzz {
namespace {

namespace fs = std::filesystem;

struct Contents {
  fs::path path;
  Stats stats;
  Coverage coverage;
  BlockCoverage blocks;
  std::vector<CorpusEntry> corpus;
  std::vector<triage::StoredFinding> findings;
};

Contents read_campaign(const CampaignFolder& folder) {
  Contents contents = {
      folder.path(),          folder.load_stats(),
      folder.load_coverage(), folder.load_blocks(),
      folder.load_corpus(),   triage::load_findings(folder.path(), folder.salvage())};
  // A folder that triage made has only its findings to say what they were found on.
  if (contents.stats.target.empty() && !contents.findings.empty()) {
    contents.stats.target = contents.findings.front().target;
    contents.stats.family = contents.findings.front().family;
  }
  return contents;
}

std::vector<Contents> read_inputs(std::span<const fs::path> inputs, const fs::path& out,
                                  const triage::Salvage::Note& note) {
  std::vector<Contents> all;
  std::set<fs::path> seen = {fs::weakly_canonical(out / "")};
  for (const fs::path& path : inputs) {
    if (!fs::is_directory(path)) throw support::Error("there is no folder " + path.string());
    if (!CampaignFolder::is_at(path)) {
      throw support::Error(path.string() +
                           " is not a campaign: it has no stats.json and no findings/");
    }
    if (seen.insert(fs::weakly_canonical(path / "")).second)
      all.push_back(read_campaign(CampaignFolder(path, note)));
  }
  return all;
}

// Of two campaigns with the same seed and shard, the one that has come further counts.
void join_stats(Contents& joined, const Contents& input) {
  Stats& stats = joined.stats;
  if (input.stats.target.empty()) return;
  if (!stats.target.empty() && stats.family != input.stats.family) {
    throw support::Error(
        fmt::format("{} holds a campaign on {}, which cannot be merged with one on {}",
                    input.path.string(), input.stats.target, stats.target));
  }
  if (stats.target.empty())
    stats.set_target(input.stats.target, input.stats.family, joined.path.string());
  for (const Stream& stream : input.stats.streams) {
    auto ours =
        std::ranges::find_if(stats.streams, [&](const Stream& each) { return each.is(stream); });
    // The last stream is the one that a campaign goes on with, and stays so.
    if (ours == stats.streams.end()) ours = stats.streams.emplace(stats.streams.begin());
    if (ours->next > stream.next) continue;
    stats.counts = stats.counts + stream.counts - ours->counts;
    *ours = stream;
  }
}

// Its folder appears whole or not at all.
triage::StoredFinding copy_finding(const triage::StoredFinding& finding, const fs::path& out) {
  const std::string name = finding.folder.filename().string();
  std::string id = name;
  for (int number = 2; fs::exists(out / "findings" / id); ++number)
    id = fmt::format("{}-{}", name, number);
  const fs::path draft = out / ".finding.tmp";
  fs::remove_all(draft);
  fs::copy(finding.folder, draft, fs::copy_options::recursive | fs::copy_options::skip_symlinks);
  if (id != finding.id) triage::update_finding(draft, {{"id", id}});
  triage::copy_private_details(finding.folder, out / "findings" / id);
  support::move_file(draft, out / "findings" / id);
  triage::StoredFinding copied = triage::load_finding(out / "findings" / id);
  copied.is_new = true;
  return copied;
}

// What the same finding has gained in another folder.
void take_news(triage::StoredFinding& ours, const triage::StoredFinding& theirs) {
  const triage::StoredFinding before = ours;
  if (theirs.exposure.shows_memory()) ours.note_exposure(theirs.exposure);
  ours.kinds.insert(theirs.kinds.begin(), theirs.kinds.end());
  for (const triage::Witness& witness : theirs.witnesses) {
    if (std::ranges::count(ours.witnesses, witness.id, &triage::Witness::id) == 0 &&
        witness.id != theirs.id)
      ours.put_witness(witness);
  }
  for (const triage::Check& check : theirs.checks) {
    const auto is_same = [&](const triage::Check& each) { return each.is_of_same_build(check); };
    if (std::ranges::none_of(ours.checks, is_same)) ours.checks.push_back(check);
  }
  std::ranges::stable_sort(ours.checks, {}, &triage::Check::age);
  save_change(before, ours);
}

// Every finding keeps its folder and its id. Of those with one cause, one that is there already
// stands for the rest, or else the shortest.
void join_findings(Contents& joined, const std::vector<Contents>& inputs) {
  std::vector<const triage::StoredFinding*> incoming;
  for (const Contents& input : inputs) {
    for (const triage::StoredFinding& finding : input.findings) incoming.push_back(&finding);
  }
  std::ranges::stable_sort(incoming, {}, [](const triage::StoredFinding* each) {
    return std::pair(!each->joined_to.empty(), fs::file_size(each->repro()));
  });

  fs::create_directories(support::HeldFolder::pinned(joined.path / "findings"));
  std::vector<triage::StoredFinding>& findings = joined.findings;
  std::map<std::size_t, std::uint64_t> hits;
  const auto script_of = [](const triage::StoredFinding& finding) {
    return std::pair(finding.symptom.kind, finding.witnesses.front().reproducer.subject.script);
  };
  std::map<std::pair<harness::Kind, std::string>, std::vector<std::size_t>> by_script;
  for (std::size_t index = 0; index < findings.size(); ++index)
    by_script[script_of(findings[index])].push_back(index);
  for (const triage::StoredFinding* finding : incoming) {
    std::vector<std::size_t>& same = by_script[script_of(*finding)];
    const auto copy = std::ranges::find_if(
        same, [&](std::size_t each) { return findings[each].id.starts_with(finding->id); });
    const std::size_t index = copy != same.end() ? *copy : same.emplace_back(findings.size());
    index == findings.size() ? findings.push_back(copy_finding(*finding, joined.path))
                             : take_news(findings[index], *finding);
    hits[index] += finding->hits;
  }
  for (const auto& [index, count] : hits) {
    if (count > findings[index].hits)
      triage::update_finding(findings[index].folder, {{"hits", findings[index].hits = count}});
  }

  for (const Contents& input : inputs) {
    triage::copy_lessons(input.path, joined.path);
    triage::KnownBugs::Learnt learnt;
    triage::add_learnt(input.path, learnt);
    triage::save_learnt(joined.path, learnt);
    triage::take_later_build(input.path, joined.path);
  }
  triage::Catalogue catalogue(std::move(findings), {}, triage::read_lessons(joined.path),
                              triage::latest_build_of(joined.path));
  save_changes(catalogue);
  joined.findings = catalogue.findings();
  sort_by_urgency(joined.findings);
}

void join_corpus(std::vector<CorpusEntry>& corpus, std::vector<CorpusEntry> more) {
  std::set<std::string> seen;
  for (const CorpusEntry& entry : corpus) seen.insert(entry.source);
  for (CorpusEntry& entry : more) {
    if (seen.insert(entry.source).second) corpus.push_back(std::move(entry));
  }
}

}  // namespace

// The longest go first, since they take the longest to run again.
std::vector<CorpusEntry> prune(std::vector<CorpusEntry>& corpus) {
  std::unordered_map<std::uint32_t, std::size_t> showing;
  for (const CorpusEntry& entry : corpus) {
    for (const std::uint32_t feature : entry.features) ++showing[feature];
  }
  std::ranges::sort(corpus, std::greater(), [](const CorpusEntry& entry) {
    return std::pair(entry.source.size(), std::string_view(entry.source));
  });
  std::vector<CorpusEntry> pruned;
  for (CorpusEntry& entry : std::exchange(corpus, {})) {
    const bool needed =
        entry.features.empty() || std::ranges::any_of(entry.features, [&](std::uint32_t feature) {
          return showing[feature] == 1;
        });
    if (!needed) {
      for (const std::uint32_t feature : entry.features) --showing[feature];
    }
    (needed ? corpus : pruned).push_back(std::move(entry));
  }
  return pruned;
}

MergeResult merge_campaigns(std::span<const fs::path> paths, const fs::path& out,
                            const triage::Salvage::Note& note) {
  // Everything is read and checked before anything is written.
  std::vector<Contents> inputs = read_inputs(paths, out, note);
  const CampaignFolder folder(out, note, CampaignFolder::Access::Hold);
  Contents joined = read_campaign(folder);
  triage::Lessons checked = triage::read_lessons(out);
  for (const Contents& input : inputs) add_lessons_of_folder(input.path, checked);
  for (Contents& input : inputs) {
    join_stats(joined, input);
    joined.coverage.features.merge(input.coverage.features);
    joined.coverage.opcodes.merge(input.coverage.opcodes);
    joined.blocks.join(input.blocks);
    join_corpus(joined.corpus, std::move(input.corpus));
  }

  for (Contents& input : inputs) {
    folder.hits().take_from(triage::HitStore(input.path), triage::Salvage(note));
    // A campaign that is running may have reduced one of those hits since its findings were read.
    input.findings = triage::load_findings(input.path, triage::Salvage());
  }
  join_findings(joined, inputs);
  const std::vector<CorpusEntry> pruned = prune(joined.corpus);
  for (const CorpusEntry& entry : joined.corpus) {
    support::throw_if_interrupted();
    folder.add_to_corpus(entry);
  }
  for (const CorpusEntry& entry : pruned) folder.remove_from_corpus(entry);
  folder.save(joined.coverage);
  folder.save(joined.blocks);
  const Counts& counts = joined.stats.counts;
  const std::size_t features = joined.coverage.features.size();
  joined.stats.record({counts.seconds, counts.programs, features, joined.findings.size()});
  folder.save(joined.stats);
  return {counts,
          features,
          joined.corpus.size(),
          pruned.size(),
          folder.hits().count_waiting(),
          std::move(joined.findings)};
}

}  // namespace offtrace::fuzz
