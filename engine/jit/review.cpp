// What becomes of a branch whose side trace runs often.
//
// A side trace stores its values, and the root trace that it links to loads and checks them all
// again. So it counts its runs, and leaves after `hot_branch` of them for a review. A short branch
// then becomes a Choice, in a new root trace. For any other in a loop, the side trace links to a
// second loop that goes its way, where runs of such iterations stay in registers.
#include "engine/jit/jit.h"

namespace offtrace::jit {
namespace {

// A branch that goes the other way less often than once in so many steps costs little.
constexpr std::int64_t kMostStepsForEachRun = 32;
// If the next iteration goes another way this often, such iterations come one at a time.
constexpr int kMaxTriesForLoop = 3;
constexpr std::uint32_t kNoMoreReviews = UINT32_MAX;

}  // namespace

bool is_worth_reviewing(const Compilation& compilation, const Exit& exit, const Anchor& link) {
  if (compilation.settings.hot_branch == 0) return false;
  const CompiledTrace& trace = *exit.trace;
  return exit.short_branch != nullptr || (trace.ir[exit.guard].op == Op::Branch &&
                                          trace.ir.loop != Ref::None && trace.root == &link);
}

void Jit::schedule_review(const interp::Machine& machine, const Exit& exit) const {
  exit.runs_until_review = compilation_.settings.hot_branch;
  exit.steps_at_review = machine.steps_left;
}

// The cursor is at the anchor that the side trace links to.
Jit::Stand Jit::review(interp::Machine& machine, const CompiledTrace& side_trace) {
  const Exit& exit = *side_trace.parent;
  const bool is_frequent = exit.steps_at_review - machine.steps_left <=
                           kMostStepsForEachRun * compilation_.settings.hot_branch;
  schedule_review(machine, exit);
  if (!is_frequent || !may_record()) return {};
  if (exit.short_branch == nullptr) return grow_second_loop(machine, side_trace);

  exit.runs_until_review = kNoMoreReviews;
  if (compilation_.hot_branches.insert(exit.short_branch).second) {
    // What links to the old trace goes on using it until there is a new one.
    Anchor& root = anchor_at(*side_trace.root->marker);
    root = {.marker = root.marker};
    root.marker->countdown = 0;
  }
  return {};
}

Jit::Stand Jit::grow_second_loop(interp::Machine& machine, const CompiledTrace& side_trace) {
  const Exit& exit = *side_trace.parent;
  Anchor& second = anchors_.emplace_back(Anchor{.marker = side_trace.root->marker});
  compiler_.relink(side_trace, second);
  Stand after;
  const TraceStart start{
      .frames = {{0, &interp::function_of(machine.cursor.frame), second.start()}},
      .anchor = &second,
      .path = &exit};
  second.code = record_and_compile(machine, start, after);
  if (second.code != nullptr) ++statistics_.root_traces;
  if (second.code != nullptr || ++exit.tries_for_loop == kMaxTriesForLoop)
    exit.runs_until_review = kNoMoreReviews;
  return after;
}

}  // namespace offtrace::jit
