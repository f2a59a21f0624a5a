#include "harness/phpt/marks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/runtime/faults.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace offtrace::harness {
namespace {

namespace fs = std::filesystem;
using support::trim;

// "8.5.9" is 80509, as in PHP_VERSION_ID. Each part that is left out counts as `missing`.
int version_id_of(std::string_view version, int missing) {
  std::array<int, 3> parts = {missing, missing, missing};
  version = trim(version);
  const std::vector given =
      version.empty() ? std::vector<std::string_view>() : support::split(version, '.');
  auto* part = parts.begin();
  for (const std::string_view digits : given) {
    if (part == parts.end() || digits.empty() || digits.size() > 2 ||
        digits.find_first_not_of("0123456789") != std::string::npos) {
      throw support::Error(
          fmt::format("expected a version such as 8.5 or 8.5.9, not '{}'", version));
    }
    *part++ = std::stoi(std::string(digits));
  }
  return 10'000 * parts[0] + 100 * parts[1] + parts[2];
}

}  // namespace

Marks::Condition Marks::Condition::parse(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  const std::string_view rest = trim(text.substr(word.size()));
  if (text == "built-in") return {.family = Family::built_in()};
  if (word == "fault") {
    const std::optional<runtime::Fault> fault = runtime::find_fault(rest);
    if (!fault) throw support::Error(fmt::format("there is no fault '{}'", rest));
    return {.family = Family::built_in(), .fault = fault};
  }
  if (word != "php") {
    throw support::Error(fmt::format(
        "expected php, php VERSION, php FIRST..LAST, fault NAME or built-in, not '{}'", text));
  }
  const std::size_t dots = rest.find("..");
  Condition range{
      .first_version = version_id_of(rest.substr(0, dots), 0),
      .last_version = version_id_of(dots == std::string::npos ? rest : rest.substr(dots + 2), 99)};
  if (range.first_version > range.last_version) {
    throw support::Error(fmt::format("the range {} holds no version", rest));
  }
  return range;
}

// Returns false for a line that is no mark.
bool Marks::add_line(std::string_view line) {
  const std::string lower = support::to_lower(trim(line));
  const std::size_t colon = lower.find(':');
  const std::string_view key = trim(std::string_view(lower).substr(0, colon));
  std::vector<Condition>* conditions = key == "known-failure" ? &known_failures_
                                       : key == "skip"        ? &skips_
                                       : key == "expected-on" ? &expected_on_
                                                              : nullptr;
  if (conditions == nullptr || colon == std::string::npos) return false;
  const std::string list = lower.substr(colon + 1, lower.find('#') - colon - 1);
  try {
    for (const std::string_view item : support::split(list, ',')) {
      conditions->push_back(Condition::parse(trim(item)));
      if (conditions == &expected_on_ && conditions->back().family != Family::php()) {
        throw support::Error("expected versions of php");
      }
    }
  } catch (const support::Error& error) {
    throw support::Error(fmt::format("in the mark '{}': {}", trim(line), error.what()));
  }
  return true;
}

void Marks::add_from(const Phpt& test) {
  if (const std::string* description = test.find("DESCRIPTION")) {
    for (const std::string_view line : support::split_lines(*description)) add_line(line);
  }
}

void Marks::add_from_folders_above(const fs::path& entry) {
  for (fs::path folder = fs::absolute(entry).lexically_normal(); folder.has_relative_path();) {
    folder = folder.parent_path();
    const fs::path file = folder / kFolderMarksName;
    if (std::error_code unreadable; !fs::exists(file, unreadable)) continue;
    const std::string text = support::with_plain_lines(support::read_file(file));
    try {
      for (const std::string_view line : support::split_lines(text)) {
        if (trim(line).empty() || trim(line).starts_with('#') || add_line(line)) continue;
        throw support::Error(fmt::format("'{}' is not a mark", trim(line)));
      }
    } catch (const support::Error& error) {
      throw support::Error(fmt::format("{}: {}", file.string(), error.what()));
    }
  }
}

bool Marks::any_holds(const std::vector<Condition>& conditions, const TargetInfo& target) {
  return std::any_of(conditions.begin(), conditions.end(), [&](const Condition& condition) {
    return condition.family == target.family && condition.covers(target.version_id) &&
           (!condition.fault || target.faults.has(*condition.fault));
  });
}

bool Marks::known_to_fail(const TargetInfo& target) const {
  return any_holds(known_failures_, target);
}

bool Marks::skips(const TargetInfo& target) const {
  return any_holds(skips_, target);
}

bool Marks::expectation_binds(const TargetInfo& target) const {
  const auto covers = [&](const Condition& each) { return each.covers(target.version_id); };
  return expected_on_.empty() || std::ranges::any_of(expected_on_, covers);
}

}  // namespace offtrace::harness
