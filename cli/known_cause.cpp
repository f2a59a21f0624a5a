#include "cli/known_cause.h"

#include "cli/console.h"
#include "fuzz/target_programs.h"
#include "support/files.h"
#include "support/text.h"
#include "triage/triage.h"

namespace offtrace::cli {
namespace {

std::string versions_marked_in(const std::filesystem::path& test) {
  constexpr std::string_view kMark = "known-failure:";
  if (test.extension() != ".phpt") return {};
  const std::string text = support::read_file(test);
  for (const std::string_view line : support::split_lines(text)) {
    if (line.starts_with(kMark)) return std::string(support::trim(line.substr(kMark.size())));
  }
  return {};
}

}  // namespace

std::vector<std::filesystem::path> shipped_bugs() {
  std::error_code missing;
  const std::filesystem::path own =
      std::filesystem::read_symlink("/proc/self/exe", missing).parent_path();
  for (const std::filesystem::path& place :
       {own / "php-bugs", own / OFFTRACE_BIN_TO_DATA / "php-bugs"}) {
    if (is_directory(place, missing)) return {canonical(place)};
  }
  return {};
}

std::optional<KnownCause> find_known_cause(harness::Target& target,
                                           const reducers::Reduction& reduction,
                                           std::vector<std::filesystem::path> known,
                                           unsigned jobs) {
  if (known.empty()) return std::nullopt;
  const support::ScratchFolder folder;
  triage::Triage triage({&target}, {.folder = folder.path(),
                                    .known = std::move(known),
                                    .cache = triage::usual_cache_folder(),
                                    .ordinary_program = fuzz::ordinary_programs_for(target.info()),
                                    .jobs = jobs,
                                    .on_note = complain});
  triage.prepare([] {});
  triage::Examination hit(target, reduction.best.subject, reduction.judgement,
                          {.limits = harness::kGenerousLimits});
  const std::optional<triage::Ruling> ruling = triage.file(hit);
  if (!ruling || ruling->standing != triage::Ruling::Standing::Known) return std::nullopt;
  return KnownCause{ruling->name, versions_marked_in(ruling->name)};
}

}  // namespace offtrace::cli
