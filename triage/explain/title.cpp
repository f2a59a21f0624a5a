#include "triage/explain/title.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>

#include "engine/syntax/parser.h"
#include "reducers/passes/loops.h"
#include "support/text.h"
#include "triage/experiments/constructs.h"
#include "triage/experiments/exposure.h"
#include "triage/experiments/variations.h"
#include "triage/grouping/severity.h"
#include "triage/tuning.h"

namespace offtrace::triage {
namespace {

constexpr std::size_t kLongestValue = 40;
constexpr std::size_t kLongestMessage = 70;

std::string shortened(std::string_view text, std::size_t longest) {
  text = support::trim(text);
  return support::printable(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
}

// As opposed to a plain assignment or a call of the program's own, which only pass a value on.
bool is_operation(const Site& site) {
  if (is_literal(site.node) || is_scaffolding(site)) return false;
  if (site.is(Kind::Call)) return construct_of(site).ends_with("()");
  if (site.is(Kind::Assign)) return !site.child(0).is(Kind::Variable);
  return site.node.op != Operator::None || site.is(Kind::Index) || site.is(Kind::Property) ||
         site.is(Kind::StaticProperty) || site.is(Kind::Isset) || site.is(Kind::Empty) ||
         site.is(Kind::Conditional) || site.is(Kind::InstanceOf);
}

// The expression with the most operations, in a function or a loop if any is. Without one, it is
// the last store or call. A loop's own test mostly just makes code hot, unless the loop never ends.
std::string main_computation(const std::string& script, bool hangs) {
  try {
    const Node tree = syntax::parse(script);
    const Outline outline(tree);
    const Site* best = nullptr;
    const auto rank = [&](const Site& site) {
      return std::tuple(reducers::is_loop(site.statement->node) == hangs, is_operation(site),
                        outermost_loop(site) != nullptr || !site.scope->is(Kind::File),
                        std::ranges::count_if(site.subtree(), is_operation), site.size);
    };
    for (const Site& site : outline) {
      const bool passes_on = site.is(Kind::Assign) || (is_call(site.node) && site.is_value() &&
                                                       !site.is_in(Kind::ExpressionStatement));
      if ((is_operation(site) || (passes_on && !is_scaffolding(site))) &&
          (best == nullptr || rank(site) >= rank(*best)))
        best = &site;
    }
    return best == nullptr ? "" : quoted(*best);
  } catch (const syntax::SyntaxError&) {
    return {};
  }
}

// "`$i % $n` with a catch and a foreach": its code, and the rarest things around it that it needs.
std::string construct_at_fault(const std::string& script, const Neighbourhood& neighbourhood,
                               bool hangs) {
  constexpr std::size_t kMostNamed = 2;
  constexpr std::array kSurroundings = {"hook",           "magic method", "generator", "finally",
                                        "catch",          "goto",         "trait",     "reference",
                                        "typed property", "switch",       "foreach"};
  std::string code =
      neighbourhood.culprit.empty() ? main_computation(script, hangs) : neighbourhood.culprit;
  std::vector<std::string> needs;
  for (const char* construct : kSurroundings) {
    if (neighbourhood.constructs.contains(construct))
      needs.push_back(fmt::format("a {}", construct));
  }
  for (const auto& [removal, weight] : neighbourhood.removals) {
    if (weight == tuning::kTelling) needs.push_back(removal);
  }
  if (needs.empty()) return code;
  needs.resize(std::min(needs.size(), kMostNamed));
  return (code.empty() ? "" : code + " with ") + support::join(needs, " and ");
}

std::optional<long long> integer_in(const std::string& line) {
  long long value = 0;
  return std::sscanf(line.c_str(), " int(%lld)", &value) == 1 ? std::optional(value) : std::nullopt;
}

std::string verb_for(const std::string& code, const std::string& right, const std::string& wrong) {
  const auto [wanted, got] = std::pair(integer_in(right), integer_in(wrong));
  const bool is_bitwise = support::contains(code, " | ") || support::contains(code, " & ");
  if (wanted && got && is_bitwise &&
      std::has_single_bit(static_cast<std::uint64_t>(*wanted ^ *got)))
    return (*wanted & *got) == *got ? "loses a bit" : "gains a bit";
  return "goes wrong";
}

std::string about_values(const std::string& script, const harness::Judgement& divergence,
                         const std::string& code) {
  const std::optional<harness::Difference> parting =
      !divergence.differences.empty()
          ? divergence.differences.front()
          : harness::Noise(divergence.reference()).parting(divergence.failing().outcome);
  const std::string subject = code.empty() ? "the program" : code;
  if (!parting) return subject + " goes wrong";
  const std::string right = parting->expected.value_or("");
  const std::string wrong = parting->actual.value_or("");
  if (exposure_in(wrong, right + "\n" + script).shows_memory())
    return subject + " gives a stray value";
  const auto message_in = [](const std::string& line) -> std::optional<std::string> {
    if (const auto diagnostic = harness::parse_diagnostic(line)) return diagnostic->text;
    if (line.starts_with("Fatal error: ")) return line.substr(0, line.find(" in "));
    return std::nullopt;
  };
  const auto [lost, gained] = std::pair(message_in(right), message_in(wrong));
  if (lost && lost == gained)
    return fmt::format("\"{}\" names the wrong line", shortened(*lost, kLongestMessage));
  if (gained || lost) {
    return fmt::format("{} {} \"{}\"", subject, gained ? "wrongly gives" : "fails to give",
                       shortened(gained ? *gained : *lost, kLongestMessage));
  }
  if (support::trim(right) == support::trim(wrong)) return subject + " goes wrong";
  // Two long lines are shown from just before where they part.
  const std::size_t same = std::ranges::mismatch(right, wrong).in1 - right.begin();
  const std::size_t start = same < kLongestValue ? 0 : same - kLongestValue / 4;
  const auto value = [&](const std::string& line) {
    if (support::trim(line).empty()) return std::string("nothing");
    return (start > 0 ? "..." : "") + shortened(line.substr(start), kLongestValue);
  };
  return fmt::format("{} {}: {} for {}", subject, verb_for(code, right, wrong), value(wrong),
                     value(right));
}

std::string about_crash(const harness::Outcome& outcome, const std::string& code) {
  std::string text = support::printable(outcome.signature);
  if (!outcome.backtrace.empty() && !support::contains(text, " ")) {
    const std::string& frame = outcome.backtrace.front();
    text += " in " + (frame.starts_with("??") ? "PHP" : frame.substr(0, frame.find(" (")));
  }
  return code.empty() ? text : fmt::format("{} crashes: {}", code, text);
}

}  // namespace

std::string what_goes_wrong(const std::string& script, const harness::Judgement& divergence,
                            const Neighbourhood& neighbourhood) {
  const std::string code =
      construct_at_fault(script, neighbourhood, divergence.kind == harness::Kind::Hang);
  const harness::Outcome& outcome = divergence.failing().outcome;
  switch (divergence.kind) {
    case harness::Kind::Crash: return about_crash(outcome, code);
    case harness::Kind::Check:
      if (is_leak(divergence.symptom()))
        return (code.empty() ? "the program" : code) + " leaks memory";
      return fmt::format("failed check ({})", support::printable(outcome.signature));
    case harness::Kind::Hang: return code.empty() ? "the program hangs" : code + " hangs";
    default: return about_values(script, divergence, code);
  }
}

}  // namespace offtrace::triage
