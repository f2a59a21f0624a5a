// What `agree` has to be earned with: see Row.
//
// The runs of a judgement have to show each row. Whatever a run did that offtrace could not follow
// is among its gaps, so a case that nobody foresaw ends as `inconclusive`.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "harness/model/target.h"

namespace offtrace::harness {

// About a run that did not finish.
Doubt doubt_about(const Outcome& outcome);

// A program that has only complained, or sent its visitor away, has got nothing hot.
using GotHot = std::function<bool()>;

// What the first row without evidence lacks. The reference comes first among the runs, whose
// differences have all been excused.
std::optional<Doubt> missing_evidence(const Subject& subject, const TargetInfo& target,
                                      std::span<const Run> runs, const GotHot& got_hot);

// Whether two runs took the same way, as far as their endings, their words and their numbers of
// lines tell. Their times and all that follows from those may differ.
bool does_same_work(const Outcome& one, const Outcome& other);

// That of the run which was audited, or null.
const Audit* audit_in(std::span<const Run> runs);

// What was left out of the comparison, other than noise.
std::vector<Omission> omissions_in(const Subject& subject, const TargetProfile& target,
                                   std::span<const Run> runs);

}  // namespace offtrace::harness
