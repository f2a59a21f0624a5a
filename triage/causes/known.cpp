#include "triage/causes/known.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/phpt.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"

namespace offtrace::triage {
namespace {

namespace fs = std::filesystem;

struct Collected {
  std::vector<fs::path> findings;
  std::vector<fs::path> programs;
  bool has_campaign = false;
};

void collect(const fs::path& path, Collected& collected) {
  if (!fs::is_directory(path)) {
    if (path.extension() == ".php" || path.extension() == ".phpt")
      collected.programs.push_back(path);
  } else if (fs::exists(path / "finding.json")) {
    collected.findings.push_back(path);
  } else if (fs::is_directory(path / "findings")) {
    // A campaign's corpus and its unreduced hits are not reproducers.
    collected.has_campaign = true;
    collect(path / "findings", collected);
  } else {
    std::vector<fs::path> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      if (!entry.is_symlink() || !entry.is_directory()) entries.push_back(entry.path());
    }
    std::ranges::sort(entries);
    for (const fs::path& entry : entries) collect(entry, collected);
  }
}

harness::Subject read_program(const fs::path& file) {
  std::string text = support::read_file(file);
  if (file.extension() == ".phpt") return harness::Phpt::parse(text, file.string()).subject();
  return {std::move(text)};
}

std::optional<KnownBug> from_reproducer(const fs::path& file, harness::Target& target,
                                        unsigned jobs) {
  const harness::Subject subject = read_program(file);
  const harness::Judgement judgement =
      harness::Oracle(target, {.limits = harness::kGenerousLimits}).judge(subject);
  if (!judgement.diverges()) return std::nullopt;
  const reducers::Reduction reduction = reducers::reduce(
      target, subject, judgement, {.jobs = jobs, .limits = harness::kGenerousLimits});
  return KnownBug{file, diagnose(target, reduction.best, reduction.judgement).signature,
                  fingerprint_of(reduction.best.subject.script), reduction.best};
}

std::vector<std::optional<KnownBug>> from_reproducers(const std::vector<fs::path>& files,
                                                      const harness::Target& target,
                                                      unsigned jobs) {
  std::vector<std::optional<KnownBug>> bugs(files.size());
  std::vector<std::unique_ptr<harness::Target>> targets(jobs);
  const unsigned jobs_for_each = files.size() < jobs ? jobs / std::max(files.size(), 1UL) : 1;
  support::for_each_index(files.size(), jobs, [&](std::size_t index, unsigned job) {
    if (!targets[job]) targets[job] = target.clone();
    bugs[index] = from_reproducer(files[index], *targets[job], jobs_for_each);
  });
  return bugs;
}

KnownBug from_finding(const StoredFinding& finding, harness::Target& target) {
  KnownBug bug = {finding.folder, finding.signature, finding.fingerprint, finding.reproducer()};
  // The same bug can answer the experiments differently on another version of PHP.
  if (finding.signature_version != kSignatureVersion || finding.target != target.info().name) {
    bug.signature = diagnose_again(finding, target).value_or(finding.signature);
  }
  return bug;
}

}  // namespace

std::optional<Signature> diagnose_again(const StoredFinding& finding, harness::Target& target) {
  harness::Subject subject = finding.reproducer().subject;
  std::vector<harness::Configuration> configurations = target.profile().matrix(subject);
  if (finding.target == target.info().name) {
    configurations.insert(configurations.begin(), {finding.symptom.mode, finding.ini});
  }
  const harness::Judgement judgement =
      harness::Oracle(target, {.limits = harness::kGenerousLimits}).glance(subject, configurations);
  if (!judgement.diverges()) return std::nullopt;
  return diagnose(target, {std::move(subject), judgement.failing().configuration}, judgement)
      .signature;
}

std::vector<KnownBug> load_known(const fs::path& path, harness::Target& target, unsigned jobs,
                                 const std::function<void(const std::string&)>& note) {
  if (!fs::exists(path))
    throw support::Error(fmt::format("cannot read {}: No such file or directory", path.string()));
  Collected collected;
  collect(path, collected);
  if (collected.findings.empty() && collected.programs.empty() && !collected.has_campaign) {
    note(fmt::format("{} holds no findings and no .php or .phpt files", path.string()));
  }

  std::vector<KnownBug> known;
  for (const fs::path& folder : collected.findings) {
    StoredFinding finding;
    if (!Salvage(note).read(folder, [&] { finding = load_finding(folder); })) continue;
    if (finding.family == target.info().family) {
      known.push_back(from_finding(finding, target));
    } else {
      note(fmt::format("{} was found on {}, and is left out", folder.string(), finding.target));
    }
  }

  std::size_t unused = 0;
  for (std::optional<KnownBug>& bug : from_reproducers(collected.programs, target, jobs)) {
    if (bug) known.push_back(std::move(*bug));
    unused += bug ? 0 : 1;
  }
  if (unused > 0) {
    note(fmt::format("{} of the {} programs in {} do not diverge on {}, and are left out", unused,
                     collected.programs.size(), path.string(), target.info().name));
  }
  return known;
}

}  // namespace offtrace::triage
