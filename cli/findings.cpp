#include "cli/findings.h"

#include <fmt/core.h>

#include "cli/console.h"
#include "support/error.h"
#include "support/text.h"

namespace offtrace::cli {

namespace fs = std::filesystem;

std::string title_line(const triage::StoredFinding& finding) {
  return support::printable((finding.label.empty() ? "" : "[" + finding.label + "] ") +
                            finding.title);
}

std::string finding_line(const triage::StoredFinding& finding, std::FILE* stream) {
  return fmt::format("{}  {}\n  {}\n", paint(Colour::Red, support::printable(finding.id), stream),
                     title_line(finding), support::printable(finding.repro().string()));
}

std::string regression_line(const triage::StoredFinding& finding, std::FILE* stream) {
  return "fixed before, and back: " + finding_line(finding, stream);
}

void describe_lessons(Usage& usage, std::vector<std::string>& files) {
  usage.option("--lessons", "FILE", files,
               "More of what the folder's lessons.txt says about causes");
}

void require_findings_in(const std::string& folder) {
  if (!fs::is_directory(folder)) throw support::Error("there is no folder " + folder);
  if (!fs::exists(fs::path(folder) / "stats.json") &&
      !fs::is_directory(fs::path(folder) / "findings"))
    throw support::Error(folder + " has no findings/; give the folder that --out named");
}

triage::Catalogue read_catalogue(const std::string& folder, const triage::Salvage& salvage,
                                 const std::vector<std::string>& lessons) {
  triage::Lessons all;
  all.add_from_folder(folder);
  for (const std::string& file : lessons) all.add_from(file);
  return {triage::load_findings(folder, salvage), {}, std::move(all)};
}

}  // namespace offtrace::cli
