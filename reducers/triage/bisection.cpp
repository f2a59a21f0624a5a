// What bisection on real PHP and on the built-in engine share.
#include "reducers/triage/bisection.h"

#include <algorithm>

namespace offtrace::reducers {

std::optional<std::uint32_t> first_wrong(std::uint32_t most,
                                         const std::function<bool(std::uint32_t)>& is_wrong) {
  if (is_wrong(0)) return std::nullopt;
  std::uint32_t right = 0;
  std::uint32_t wrong = 1;
  // A reduced program needs few traces and rewrites, so the search starts low.
  while (!is_wrong(wrong)) {
    if (wrong >= most) return std::nullopt;
    right = wrong;
    wrong = std::min(2 * wrong, most);
  }
  while (wrong - right > 1) {
    const std::uint32_t middle = right + (wrong - right) / 2;
    (is_wrong(middle) ? wrong : right) = middle;
  }
  return wrong;
}

void try_version(Laboratory& laboratory, diff::Target& version, Bisection& bisection) {
  const Reproducer& subject = laboratory.subject();
  // Each build loads opcache in its own way, and has thresholds of its own.
  std::vector<diff::Configuration> configurations = version.matrix(subject.program);
  std::erase_if(configurations, [&](const diff::Configuration& each) {
    return each.mode != subject.configuration.mode;
  });
  if (configurations.empty()) return;
  diff::Configuration same = configurations.front();
  for (const auto& [name, value] : subject.configuration.ini) {
    if (name != "zend_extension") same.ini[name] = value;
  }
  configurations.insert(configurations.begin(), same);

  const diff::Judgement judgement = diff::Oracle(version, {.limits = diff::kGenerousLimits})
                                        .glance(subject.program, configurations);
  if (judgement.verdict == diff::Verdict::Inconclusive) return;
  (judgement.diverges() ? bisection.affected_versions : bisection.unaffected_versions)
      .push_back(version.info().name);
}

}  // namespace offtrace::reducers
