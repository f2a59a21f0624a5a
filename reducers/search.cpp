// Examines candidates, tests them in batches of one for each job, and keeps the best.
#include "reducers/search.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "engine/syntax/lexer.h"
#include "engine/syntax/literals.h"
#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "reducers/tuning.h"
#include "support/interrupt.h"
#include "support/parallel.h"
#include "support/random.h"

namespace offtrace::reducers {
namespace {

// What shrink() makes smaller, most important first. It is why a reduction ends.
struct Size {
  std::size_t tokens = 0;
  std::size_t variables = 0;
  std::size_t mentions = 0;  // of variables
  double literals = 0;

  friend bool operator<(const Size& left, const Size& right) {
    return std::tie(left.tokens, left.variables, left.mentions, left.literals) <
           std::tie(right.tokens, right.variables, right.mentions, right.literals);
  }
};

// Small integers are the simplest, and a name such as PHP_INT_MAX is simpler than its digits.
double weight_of_literal(const Node& node) {
  const auto length = static_cast<double>(node.text.size());
  switch (node.kind) {
    case Kind::Integer: return std::log2(1.0 + static_cast<double>(syntax::integer_value(node)));
    case Kind::Constant: return 16;
    case Kind::Float:
    case Kind::String:
    case Kind::InlineHtml:
    case Kind::HaltCompiler: return 16 + length;
    default: return 0;
  }
}

void measure(const Outline& outline, Size& size) {
  size.variables = variables_of(outline).size();
  for (const Site& site : outline) {
    size.mentions += site.is(Kind::Variable) ? 1 : 0;
    size.literals += weight_of_literal(site.node);
  }
}

std::size_t combine(std::size_t hash, std::string_view text) {
  return support::derive_seed(hash, std::hash<std::string_view>()(text));
}

std::size_t hash_of(const Reproducer& reproducer) {
  std::size_t hash = reproducer.subject.hash();
  for (const auto& [key, value] : reproducer.configuration.ini)
    hash = combine(combine(hash, key), value);
  return hash;
}

// Identifies an edit by the lines that it takes out and puts in, so that it is recognised after
// changes elsewhere.
std::size_t hash_of_change(std::string_view before, std::string_view after) {
  std::size_t start =
      std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first -
      before.begin();
  start = before.substr(0, start).rfind('\n') + 1;
  before.remove_prefix(start);
  after.remove_prefix(start);
  const std::size_t same =
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first -
      before.rbegin();
  const auto changed_lines = [&](std::string_view text) {
    return text.substr(0, text.find('\n', text.size() - same));
  };
  return combine(combine(0, changed_lines(before)), changed_lines(after));
}

}  // namespace

struct Search::Candidate {
  Reproducer reproducer;
  std::size_t hash = 0;
  std::size_t change = 0;
  Size size;
  // The rest is only for a program that parses.
  Node tree;
  std::optional<Outline> outline;
  Defects defects;

  void analyse() {
    size.tokens = syntax::count_tokens(reproducer.subject.script);
    try {
      tree = syntax::parse(reproducer.subject.script);
    } catch (const syntax::SyntaxError&) {
      return;
    }
    measure(outline.emplace(tree), size);
    defects = Defects(*outline);
  }
};

Search::Search(Predicate& predicate, const Reproducer& start, const ReduceOptions& options)
    : predicate_(predicate),
      options_(options),
      time_limit_(options.time_limit),
      most_tests_(options.most_tests) {
  adopt(examine(start));
}

Search::~Search() = default;

const Reproducer& Search::best() const {
  return best_->reproducer;
}

bool Search::parses() const {
  return best_->outline.has_value();
}

const Outline& Search::outline() const {
  return best_->outline.value();
}

bool Search::shrink(const std::function<Edits(const Outline&)>& propose) {
  bool improved = false;
  for (std::size_t next = 0; !out_of_time(); improved = true) {
    const Edits edits = propose(outline());
    const std::optional<std::size_t> kept = keep_first(next, edits.size(), [&](std::size_t index) {
      std::unique_ptr<Candidate> candidate = examine(edited(edits[index]));
      return candidate && is_promising(*candidate) ? std::move(candidate) : nullptr;
    });
    if (!kept) break;
    next = *kept;
  }
  return improved;
}

bool Search::choose(const Edits& edits) {
  const auto make = [&](std::size_t index) {
    std::unique_ptr<Candidate> candidate = examine(edited(edits[index]));
    return candidate && candidate->outline ? std::move(candidate) : nullptr;
  };
  return keep_first(0, edits.size(), make).has_value();
}

bool Search::choose(Reproducer candidate) {
  return choose(0, 1, [&](std::size_t) { return std::move(candidate); }).has_value();
}

std::optional<std::size_t> Search::choose(std::size_t first, std::size_t count, const Maker& make) {
  return keep_first(first, count, [&](std::size_t index) { return examine(make(index)); });
}

std::optional<Reproducer> Search::edited(const Edit& edit) const {
  Rewrite rewrite;
  edit(rewrite);
  if (rewrite.empty()) return std::nullopt;
  return Reproducer{best().subject.with_script(syntax::print(rewrite.apply(best_->tree))),
                    best().configuration};
}

std::optional<std::string> Search::reference_output(const Edit& edit) {
  const std::optional<Reproducer> reproducer = edited(edit);
  return reproducer ? predicate_.reference_output(reproducer->subject) : std::nullopt;
}

bool Search::out_of_time() const {
  return (time_limit_ && stopwatch_.elapsed() > *time_limit_) ||
         (most_tests_ && tests() + tuning::kTestsForConfirming * confirmations_ >= *most_tests_);
}

void Search::begin_tidying() {
  if (options_.time_limit) time_limit_ = *options_.time_limit + tuning::kTimeToTidy;
  most_tests_.reset();
}

void Search::resume_carefully(std::size_t position) {
  careful_ = true;
  most_tests_ = options_.most_tests;
  Reproducer earlier = std::move(history_[position]);
  history_.resize(position);
  best_.reset();
  adopt(examine(std::move(earlier)));
}

// Returns null for what is not worth a test: no change, or a program that has failed.
std::unique_ptr<Search::Candidate> Search::examine(std::optional<Reproducer> reproducer) const {
  if (!reproducer) return nullptr;
  const std::size_t hash = hash_of(*reproducer);
  if (best_ && (hash == best_->hash || failed_programs_.contains(hash))) return nullptr;
  auto candidate = std::make_unique<Candidate>();
  candidate->hash = hash;
  if (best_) candidate->change = hash_of_change(best().subject.script, reproducer->subject.script);
  candidate->reproducer = std::move(*reproducer);
  candidate->analyse();
  return candidate;
}

bool Search::is_promising(const Candidate& candidate) const {
  if (!candidate.outline || !(candidate.size < best_->size)) return false;
  if (hasty_ && failed_edits_.contains(candidate.change)) return false;
  return !predicate_.needs_sound_programs() || !candidate.defects.worse_than(best_->defects);
}

std::optional<std::size_t> Search::keep_first(std::size_t first, std::size_t count,
                                              const CandidateMaker& make) {
  struct Trial {
    std::size_t index;
    std::unique_ptr<Candidate> candidate;
    bool held = false;
  };
  for (std::size_t next = first; next < count && !out_of_time();) {
    std::vector<Trial> batch;
    // A single job would know how the others fared before it came to this one.
    const auto depends_on_batch = [&](const Candidate& candidate) {
      return std::any_of(batch.begin(), batch.end(), [&](const Trial& trial) {
        return trial.candidate->hash == candidate.hash ||
               trial.candidate->change == candidate.change;
      });
    };
    for (; next < count && batch.size() < options_.jobs; ++next) {
      support::throw_if_interrupted();
      std::unique_ptr<Candidate> candidate = make(next);
      if (!candidate) continue;
      if (depends_on_batch(*candidate)) break;
      batch.push_back({next, std::move(candidate)});
    }
    if (batch.empty()) break;

    support::run_jobs(batch.size(), [&](unsigned job) {
      batch[job].held = predicate_.holds(batch[job].candidate->reproducer, job);
    });
    tests_ += batch.size();
    for (unsigned job = 0; job < batch.size(); ++job) {
      Trial& trial = batch[job];
      const Reproducer& reproducer = trial.candidate->reproducer;
      confirmations_ += trial.held && careful_ ? 1 : 0;
      const bool held = trial.held && (!careful_ || predicate_.confirm(reproducer));
      predicate_.settle(reproducer, job, held);
      if (held) {
        adopt(std::move(trial.candidate));
        return trial.index;
      }
      failed_programs_.insert(trial.candidate->hash);
      failed_edits_.insert(trial.candidate->change);
    }
    report(false);
  }
  return std::nullopt;
}

void Search::adopt(std::unique_ptr<Candidate> candidate) {
  best_ = std::move(candidate);
  history_.push_back(best());
  report(true);
}

void Search::report(bool improved) const {
  options_.on_progress({best(), improved, pass_, best_->size.tokens, tests_});
}

}  // namespace offtrace::reducers
