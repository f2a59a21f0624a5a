// The order of the passes, from the user's text to a confirmed result.
//
// This is greedy delta debugging on the syntax tree. Passes that delete whole statements run to a
// fixed point, then those for details, and that goes round until no pass gains anything. Every
// success makes the program smaller by the measure in search.cpp, so it ends. Settings, trip counts
// and names come last. Text that does not parse is cut by lines and tokens until it does.
//
// A candidate is judged by one glance, so a flaky one can get in. Only the result is confirmed. If
// that fails, the search goes back to the last program that can be, and confirms each step from
// there.
#include "reducers/reducer.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "engine/syntax/lexer.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "reducers/detach.h"
#include "reducers/packing.h"
#include "reducers/passes/passes.h"
#include "reducers/passes/settings.h"
#include "reducers/tuning.h"

namespace offtrace::reducers {
namespace {

bool run(Search& search, const Pass& pass) {
  search.begin_pass(pass.name);
  return pass.run(search);
}

bool run_each(Search& search, std::span<const Pass> passes) {
  bool improved = false;
  for (const Pass& pass : passes) improved |= run(search, pass);
  return improved;
}

// Details are not worth their tests while whole statements can still go.
bool run_round(Search& search) {
  bool improved = false;
  while (run_each(search, kStatementPasses)) improved = true;
  improved |= run_each(search, kDetailPasses);
  return improved;
}

void delete_whole_statements(Search& search) {
  search.set_hasty(true);
  while (run_each(search, kStatementPasses)) continue;
}

void shrink_to_fixed_point(Search& search) {
  do {
    search.set_hasty(true);
    while (run_round(search)) continue;
    search.set_hasty(false);
  } while (run_round(search));
}

// Whether the program survives being parsed and printed, after which the passes can work on it.
bool enter_tree(Search& search) {
  if (!search.parses()) return false;
  Reproducer printed = search.best();
  printed.subject = printed.subject.with_script(syntax::print(search.outline().root().node));
  return printed.subject.script == search.best().subject.script ||
         search.choose(std::move(printed));
}

// Goes on until nothing more can go, or until what was in the way of the tree has gone.
bool reduce_text(Search& search) {
  while (run(search, {"lines", delete_lines}) || run(search, {"tokens", delete_tokens})) {
    if (enter_tree(search)) return true;
  }
  return false;
}

// Whether much is left that may do no more than make the program hot.
bool may_be_only_for_heat(const Search& search, const ReduceOptions& options) {
  const auto is_long = [](const Site& site) {
    return site.node.text.size() > tuning::kShortProgram;
  };
  return std::any_of(search.outline().begin(), search.outline().end(), is_long) ||
         (options.is_application &&
          syntax::count_tokens(search.best().subject.script) > tuning::kShortProgram);
}

void run_passes(Search& search, const ReduceOptions& options) {
  const auto reduce_settings = [&] {
    return options.reduce_settings && run(search, {"settings", drop_settings});
  };
  if (!enter_tree(search) && !reduce_text(search)) {
    search.begin_tidying();
    reduce_settings();
    return;
  }
  delete_whole_statements(search);
  // What needed an extension or a request may have gone with them.
  if (options.reduce_settings) run(search, {"settings", avoid_processes});
  shrink_to_fixed_point(search);
  if (run(search, {"servers", print_what_is_sent})) shrink_to_fixed_point(search);
  run(search, {"servers", drop_servers});
  if (options.reduce_settings && may_be_only_for_heat(search, options) &&
      run(search, {"thresholds", hurry}))
    shrink_to_fixed_point(search);
  if (options.reduce_settings && !search.out_of_time()) {
    reduce_settings();
    if (run(search, {"trip counts", warm_up})) {
      search.set_hasty(true);
      run(search, {"literals", shrink_literals});
    }
  }
  const bool was_cut_short = search.out_of_time();
  search.begin_tidying();
  if (was_cut_short) reduce_settings();
  run(search, {"output", expose_value});
  run(search, {"names", rename_everything});
  if (options.is_application) run(search, {"words", anonymize});
}

bool stops_when_rough(Search& search, const ReduceOptions& options) {
  if (!options.is_far_enough || !enter_tree(search)) return false;
  delete_whole_statements(search);
  return options.is_far_enough(search.best());
}

// Where in the history the last program that can be confirmed is. The first one was.
std::size_t last_confirmed(Predicate& predicate, const std::vector<Reproducer>& history) {
  const auto first_bad =
      std::partition_point(history.begin() + 1, history.end() - 1,
                           [&](const Reproducer& earlier) { return predicate.confirm(earlier); });
  return first_bad - history.begin() - 1;
}

// Throws syntax::LimitError.
std::optional<std::string> why_no_tree(const std::string& source) {
  try {
    syntax::parse(source);
    return std::nullopt;
  } catch (const syntax::LimitError&) {
    throw;
  } catch (const syntax::SyntaxError& error) {
    return fmt::format("line {} does not parse ({})", error.line(), error.what());
  }
}

// Settings then travel with the program, so the result needs no options to run.
void move_settings_into_comment(Predicate& predicate, Reproducer& reproducer) {
  if (reproducer.configuration.ini.empty() || why_no_tree(reproducer.subject.script)) return;
  Reproducer moved = reproducer;
  harness::Ini settings = std::exchange(moved.configuration.ini, {});
  settings.merge(settings_in_comment(moved.subject.script));
  set_settings_in_comment(moved.subject, settings);
  if (predicate.confirm(moved)) reproducer = std::move(moved);
}

Reduction reduce_script(Predicate& predicate, const Reproducer& start,
                        const ReduceOptions& options) {
  const support::Stopwatch stopwatch;
  Reduction reduction;
  const std::optional<std::string> parse_error = why_no_tree(start.subject.script);
  Search search(predicate, start, options);
  if (!enter_tree(search) && !search.out_of_time()) {
    reduction.notes.push_back(parse_error.value_or("the test depends on comments or layout") +
                              ", so the program was reduced by lines and tokens");
  }
  run(search, {"servers", drop_servers});
  if (options.reduce_settings) {
    run(search, {"settings", drop_private_settings});
    run(search, {"settings", avoid_processes});
    run(search, {"settings", resize_buffer});
  }
  reduction.is_rough = stops_when_rough(search, options);
  if (!reduction.is_rough) run_passes(search, options);
  reduction.ran_out_of_time = options.time_limit && stopwatch.elapsed() > *options.time_limit;
  if (!reduction.is_rough && search.history().size() > 1 && !predicate.confirm(search.best())) {
    // A candidate passed by chance. Confirming each one is slow, so it is done only now.
    search.resume_carefully(last_confirmed(predicate, search.history()));
    run_passes(search, options);
  }
  reduction.best = search.best();
  reduction.tokens_before = syntax::count_tokens(start.subject.script);
  reduction.tokens_after = syntax::count_tokens(reduction.best.subject.script);
  reduction.tests = search.tests();
  reduction.elapsed = stopwatch.elapsed();
  return reduction;
}

}  // namespace

Reduction reduce(Predicate& predicate, const Reproducer& start, const ReduceOptions& options) {
  if (start.subject.files.empty()) return reduce_script(predicate, start, options);
  ReduceOptions for_text = options;
  Reproducer best;
  for_text.on_progress = [&](const Progress& progress) {
    if (progress.improved) best = {unpacked(progress.best.subject), progress.best.configuration};
    options.on_progress({best, progress.improved, progress.pass, progress.tokens, progress.tests});
  };
  if (options.is_far_enough)
    for_text.is_far_enough = [&](const Reproducer&) { return options.is_far_enough(best); };
  Reduction reduction =
      reduce_script(*for_packed(predicate), {packed(start.subject), start.configuration}, for_text);
  reduction.best.subject = unpacked(reduction.best.subject);
  reduction.tokens_before = count_tokens(start.subject);
  reduction.tokens_after = count_tokens(reduction.best.subject);
  return reduction;
}

Reduction reduce(harness::Target& target, const harness::Subject& subject,
                 const harness::Judgement& divergence, const ReduceOptions& options) {
  SameBug same_bug(target, subject, divergence, options.limits, options.jobs);
  same_bug.set_known_flips(options.known_flips);
  if (options.baseline != nullptr) same_bug.set_baseline(*options.baseline);
  same_bug.on_other_bug = options.on_other_bug;

  Reproducer start{subject, divergence.failing().configuration};
  detach(same_bug, start);
  take_over_settings(same_bug, start);
  if (target.info().reads_settings_comment) move_settings_into_comment(same_bug, start);
  Reduction reduction = reduce(same_bug, start, options);
  if (reduction.best.subject.place) {
    if (!detach(same_bug, reduction.best))
      reduction.notes.push_back(anchor(same_bug, reduction.best));
    reduction.tokens_after = syntax::count_tokens(reduction.best.subject.script);
    options.on_progress({.best = reduction.best,
                         .improved = true,
                         .pass = "place",
                         .tokens = reduction.tokens_after,
                         .tests = reduction.tests});
  }
  reduction.judgement = same_bug.judgement();
  return reduction;
}

}  // namespace offtrace::reducers
