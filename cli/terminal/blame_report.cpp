#include "cli/terminal/blame_report.h"

#include <fmt/core.h>

#include "support/text.h"

namespace offtrace::cli {

using support::printable;
using support::valid_utf8;

std::string known_bug_text(const triage::BlameReport::KnownCause& known) {
  std::string text = fmt::format("\nIt is a known bug: {}\n", known.path);
  if (!known.wrong_on.empty())
    text += fmt::format("  which is known to be wrong on {}\n", known.wrong_on);
  return printable(text);
}

std::string blame_text(const triage::BlameReport& report) {
  const auto& [culprits, workarounds, known, right_on, wrong_on, needs_phar] = report;
  std::string text =
      needs_phar ? "\nNo function can be named: it does not go wrong with its phars unpacked.\n"
      : culprits.empty()
          ? "\nNo function is to blame: it goes wrong with all its files kept from opcache.\n"
          : "\nMiscompiled:\n";
  for (const harness::Culprit& culprit : culprits) {
    text += printable(fmt::format("  {}{} at {}:{}\n",
                                  &culprit == culprits.data() ? "" : "and needed for it: ",
                                  culprit.function, culprit.file, culprit.line));
  }
  text += workarounds.empty() ? "\nNo setting that was tried gets round it.\n"
                              : "\nWays round it, narrowest first. A run has proved each:\n";
  for (const harness::Workaround& way : workarounds) {
    text += printable(fmt::format("  {}\n", way.description));
    for (const auto& [name, value] : way.ini)
      text += printable(fmt::format("      {}={}\n", name, value));
  }
  if (known) text += known_bug_text(*known);
  if (!right_on.empty()) text += fmt::format("\nRight on {}\n", support::join(right_on, ", "));
  if (!wrong_on.empty()) text += fmt::format("\nAlso wrong on {}\n", support::join(wrong_on, ", "));
  return text;
}

nlohmann::ordered_json blame_json(const triage::BlameReport& report) {
  const auto& [culprits, workarounds, known, right_on, wrong_on, needs_phar] = report;
  using Json = nlohmann::ordered_json;
  Json json = {{"culprits", Json::array()},
               {"workarounds", Json::array()},
               {"right_on", right_on},
               {"wrong_on", wrong_on}};
  for (const harness::Culprit& culprit : culprits) {
    json["culprits"].push_back({{"function", valid_utf8(culprit.function)},
                                {"file", valid_utf8(culprit.file)},
                                {"line", culprit.line}});
  }
  for (const harness::Workaround& way : workarounds)
    json["workarounds"].push_back({{"description", valid_utf8(way.description)}, {"ini", way.ini}});
  if (known)
    json["known"] = {{"path", valid_utf8(known->path)}, {"wrong_on", valid_utf8(known->wrong_on)}};
  return json;
}

}  // namespace offtrace::cli
