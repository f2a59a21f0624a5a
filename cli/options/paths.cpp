#include "cli/options/paths.h"

#include <fmt/core.h>

#include "support/error.h"
#include "support/files.h"
#include "triage/reports/junit.h"
#include "triage/store/folder.h"

namespace offtrace::cli {

void check_replaceable(const std::filesystem::path& path, std::string_view expected,
                       const std::function<bool(std::string_view)>& is_replaceable) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return;
  const std::string text = support::read_file(path);
  if (text.empty() || is_replaceable(text)) return;
  throw support::Error(
      fmt::format("will not overwrite {}, which is not {}; remove it, or give another name",
                  path.string(), expected));
}

void reserve_junit_file(const std::string& file, const std::string& command) {
  namespace junit = triage::junit;
  if (file.ends_with(".php") || file.ends_with(".phpt"))
    throw support::Error("--junit takes the name of a report, and would overwrite " + file);
  if (std::error_code ignored; std::filesystem::is_other(file, ignored)) return;
  check_replaceable(file, "a JUnit report of offtrace's", junit::is_own_report);
  const junit::Suite unfinished{"offtrace", {{command, junit::Result::Error, "did not finish"}}};
  support::write_file(file, junit::to_xml({&unfinished, 1}));
}

void require_findings_in(const std::filesystem::path& folder) {
  if (!is_directory(folder)) throw support::Error("there is no folder " + folder.string());
  if (!triage::Folder::is_at(folder))
    throw support::Error(folder.string() + " has no findings/; give the folder that --out named");
}

void describe_lessons(Usage& usage, std::vector<std::filesystem::path>& files) {
  usage.option("--lessons", "FILE", files,
               "More of what the folder's lessons.txt says about causes");
}

}  // namespace offtrace::cli
