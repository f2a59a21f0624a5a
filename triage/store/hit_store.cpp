#include "triage/store/hit_store.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cstdlib>

#include "harness/phpt/hit_file.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/interrupt.h"
#include "support/text.h"
#include "triage/store/finding_json.h"
#include "triage/store/witness_json.h"

namespace offtrace::triage {
namespace {

namespace fs = std::filesystem;
using Place = HitStore::Place;

constexpr const char* kLookalikeTitle = "A hit that waits, and looks like";

std::string hit_name(std::uint64_t hash) {
  return fmt::format("{:016x}.phpt", hash);
}

bool has_hit_name(const fs::path& file) {
  return file.filename() == hit_name(std::strtoull(file.stem().c_str(), nullptr, 16));
}

std::vector<std::string> options_of(const harness::TargetInfo& target) {
  std::vector<std::string> options = target.arguments;
  if (!target.wrapper.empty())
    options.insert(options.end(), {"--wrapper", support::join_command(target.wrapper)});
  return options;
}

std::string hit_text(const harness::TargetProfile& target, reducers::Reproducer hit,
                     const Origin& origin) {
  harness::Ini common = target.common_ini(hit.subject);
  common.merge(hit.subject.ini);
  hit.subject.ini = std::move(common);
  return hit_as_test(hit.subject, hit.configuration,
                     {{"format", kFormat},
                      {"origin", origin_json(origin)},
                      {"target",
                       {{"name", target.info.name},
                        {"build_id", target.info.build_id},
                        {"path", support::valid_utf8(target.info.path)},
                        {"options", options_of(target.info)}}}})
      .text();
}

void read_record(const Json& record, StoredHit& hit) {
  hit.configuration = read_hit_record(record, hit.subject);
  if (hit.subject.script.size() < record.at("bytes"))
    throw support::Error(hit.file.string() + " is damaged");
  hit.origin = read_origin(record.at("origin"));
  hit.target = record.at("target").at("name");
  hit.build_id = record.at("target").at("build_id");
  record.at("target").at("options").get_to(hit.options);
}

StoredHit parse_hit(std::string_view text, const fs::path& file) {
  if (text.empty()) throw support::Error(file.string() + " is damaged: it is empty");
  const harness::Phpt test = harness::Phpt::parse(text, file.string());
  StoredHit hit = {.file = file, .subject = test.subject(), .origin = {"earlier run"}};
  if (const std::string* record = record_of_hit(test))
    read_stored_text(*record, file, [&](const Json& json) { read_record(json, hit); });
  if (const std::string* title = test.find("TEST");
      title != nullptr && support::contains(*title, ": ")) {
    hit.fate = support::trim(title->substr(title->find(": ") + 1));
    hit.is_lookalike = title->starts_with(kLookalikeTitle);
  }
  return hit;
}

std::string state_in(const fs::path& folder) {
  return "A hit that was " + folder.filename().string();
}

// Returns whether there was such a file.
bool copy_with_title(const fs::path& file, const fs::path& folder, std::string_view state,
                     std::string_view detail) {
  return Salvage().read(file, [&] {
    harness::Phpt test = harness::Phpt::parse(support::read_file(file), file.string());
    test.set("TEST", fmt::format("{}: {}", state,
                                 support::replace_all(support::printable(detail), "\n", " ")));
    support::write_file(folder / file.filename(), test.text());
  });
}

// For a hit that its own disk has no room for. Returns the words for an error message.
std::string rescue(const fs::path& name, const std::string& text) {
  std::error_code ignored;
  std::string folder = fs::temp_directory_path(ignored) / "offtrace-hit-XXXXXX";
  if (mkdtemp(folder.data()) != nullptr) {
    try {
      support::write_file(folder / name, text);
      return "that hit is saved as " + (folder / name).string();
    } catch (const support::WriteError&) {
      fs::remove(folder, ignored);
    }
  }
  return "that hit could be saved nowhere, so here it is:\n" + text;
}

}  // namespace

StoredHit StoredHit::load(const fs::path& file) {
  return parse_hit(support::read_file(file), file);
}

bool StoredHit::can_be_confirmed_on(const harness::TargetInfo& here) const {
  return !configuration || (target == here.name && options == options_of(here));
}

bool StoredHit::can_be_refuted_on(const harness::TargetInfo& here) const {
  return configuration && can_be_confirmed_on(here) && build_id == here.build_id;
}

std::string StoredHit::found_on() const {
  if (!configuration) return "a build that is not recorded";
  return fmt::format("{}{}{}{}", target, options.empty() ? "" : " with ",
                     support::join_command(options),
                     build_id.empty() ? "" : " (build " + build_id + ")");
}

fs::path HitStore::folder(Place place) const {
  return campaign_ / kFolders[static_cast<std::size_t>(place)];
}

std::vector<fs::path> HitStore::list(Place place) const {
  return support::files_in(folder(place), ".phpt");
}

bool HitStore::holds(const fs::path& file) const {
  std::error_code missing;
  return has_hit_name(file) &&
         fs::equivalent(file, folder(Place::Waiting) / file.filename(), missing);
}

HitStore::Kept HitStore::keep(const harness::TargetProfile& target, const reducers::Reproducer& hit,
                              const Origin& origin) const {
  const std::string setup =
      target.info.name + target.info.build_id + support::join_command(options_of(target.info));
  const std::string name = hit_name(hit.subject.hash(support::stable_hash(setup)));
  if (fs::exists(folder(Place::Waiting) / name)) return {folder(Place::Waiting) / name, true};
  const std::string text = hit_text(target, hit, origin);
  try {
    support::write_file(folder(Place::Waiting) / name, text);
  } catch (const support::WriteError& error) {
    throw support::WriteError(fmt::format("{}; {}", error.what(), rescue(name, text)));
  }
  return {folder(Place::Waiting) / name};
}

fs::path HitStore::keep_other(const harness::TargetProfile& target,
                              const reducers::OtherBug& other) const {
  fs::path file = folder(Place::Other) / (id_for(other.judgement.kind, other.subject) + ".phpt");
  support::write_file(
      file,
      hit_text(target, {other.subject, other.judgement.failing().configuration}, {"reducer"}));
  return file;
}

void HitStore::settle(const fs::path& file, Place fate, std::string_view detail) const {
  // Two jobs may have had the same program, and the first has settled it.
  if (copy_with_title(file, folder(fate), state_in(folder(fate)), detail) && has_hit_name(file))
    fs::remove(file);
}

void HitStore::mark_as_lookalike(const fs::path& file, std::string_view cause) {
  if (has_hit_name(file)) copy_with_title(file, file.parent_path(), kLookalikeTitle, cause);
}

void HitStore::retitle(const fs::path& file, std::string_view detail) {
  copy_with_title(file, file.parent_path(), state_in(file.parent_path()), detail);
}

std::optional<Place> HitStore::furthest_place(const fs::path& name) const {
  for (std::size_t index = kFolders.size(); index-- > 0;) {
    if (fs::exists(campaign_ / kFolders[index] / name)) return static_cast<Place>(index);
  }
  return std::nullopt;
}

void HitStore::take_from(const HitStore& other, const Salvage& salvage) const {
  for (std::size_t index = 0; index < kFolders.size(); ++index) {
    const auto place = static_cast<Place>(index);
    for (const fs::path& file : other.list(place)) {
      support::throw_if_interrupted();
      std::string text;
      if (!salvage.read(file, [&] { parse_hit(text = support::read_file(file), file); })) continue;
      // Two users' tests may have one name.
      const fs::path name = has_hit_name(file) || place == Place::Other
                                ? file.filename()
                                : fs::path(hit_name(support::stable_hash(text)));
      const std::optional<Place> here = furthest_place(name);
      if (here >= place) continue;
      support::write_file(folder(place) / name, text);
      if (here) fs::remove(folder(*here) / name);
    }
  }
}

}  // namespace offtrace::triage
