#include "triage/explain/suspects.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "support/text.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

constexpr std::size_t kSuspectsShown = 5;

// What lies between two marks. Without the second, it goes to the end.
std::string between(std::string_view text, std::string_view start, std::string_view end) {
  text.remove_prefix(support::contains(text, start) ? text.find(start) + start.size()
                                                    : text.size());
  return std::string(text.substr(0, text.find(end)));
}

// Such a frame only raises the signal, or follows the pointer that php gave it.
bool is_in_libc(const std::string& frame) {
  return support::contains(frame, " (libc.");
}

struct Pooled {
  Flip flip;
  bool is_near_miss;  // in every program that has it

  double suspicion() const { return flip.suspicion; }
};

// Each edge once, with the sum of its suspicion in all programs, the most suspect first.
std::vector<Pooled> pooled(std::span<const Flips> programs) {
  std::vector<Pooled> all;
  for (const auto list : {&Flips::found, &Flips::near_misses}) {
    for (const Flips& flips : programs) {
      for (const Flip& flip : flips.*list) {
        const auto same = std::ranges::find_if(
            all, [&](const Pooled& each) { return each.flip.edge == flip.edge; });
        if (same == all.end()) {
          all.push_back({flip, list == &Flips::near_misses});
        } else {
          same->flip.suspicion += flip.suspicion;
        }
      }
    }
  }
  std::ranges::stable_sort(all, std::greater(), &Pooled::suspicion);
  return all;
}

}  // namespace

std::vector<Suspect> suspects_by_flips(harness::Target& target, std::span<const Flips> programs) {
  struct Score {
    double sum = 0;
    double weight_of_next = 1;
  };
  if (target.instrumentation() == nullptr) return {};
  const harness::Instrumentation& code = *target.instrumentation();
  std::map<std::string, Score> scores;
  std::vector<Suspect> suspects;
  for (const auto& [flip, is_near_miss] : pooled(programs)) {
    const std::optional<harness::Edge> edge = code.edge_named(flip.edge);
    if (!edge) continue;
    const harness::CodePlace place = code.locate(*edge);
    if (!scores.contains(place.function))
      suspects.push_back({place, harness::is_jump(*edge), flip.share, is_near_miss});
    Score& score = scores[place.function];
    const auto length = static_cast<double>(code.branches_in_function_of(*edge));
    score.sum += score.weight_of_next * flip.suspicion * std::pow(length, tuning::kPowerOfLength);
    score.weight_of_next *= tuning::kShareOfNextFlip;
  }
  std::ranges::stable_sort(suspects, std::greater(),
                           [&](const Suspect& each) { return scores[each.place.function].sum; });
  suspects.resize(std::min(suspects.size(), kSuspectsShown));
  return suspects;
}

// See harness/model/process_outcome.cpp for the first two forms, and Outcome::backtrace.
std::optional<Suspect> suspect_by_ending(const harness::Outcome& outcome) {
  const std::string report = support::printable(outcome.signature);
  harness::CodePlace place;
  if (report.starts_with("assertion ")) {
    const std::string where = between(report, "' failed in ", ")");
    place = {.function = where.substr(0, where.find(" (")),
             .file = between(where, " (", ":"),
             .line = static_cast<std::uint32_t>(std::atoi(between(where, ":", ")").c_str()))};
  } else if (support::contains(report, " in ")) {
    place.function = between(report.substr(report.rfind(" in ")), " in ", "--");
  } else if (const auto frame = std::ranges::find_if_not(outcome.backtrace, is_in_libc);
             frame != outcome.backtrace.end()) {
    place = {frame->substr(0, frame->find(" (")), between(*frame, " (", ")")};
  }
  // "generated code", for example, is no function.
  if (place.function.empty() || place.function.find_first_of(" ?") != std::string::npos)
    return std::nullopt;
  return Suspect{std::move(place)};
}

}  // namespace offtrace::triage
