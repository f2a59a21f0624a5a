#include "fuzz/mutators/next_input.h"

#include "engine/syntax/parser.h"
#include "engine/syntax/printer.h"
#include "fuzz/generator/generator.h"
#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"

namespace offtrace::fuzz {
namespace {

// Nearly any program adds edges at first, so a corpus is no sign that its mutants will pay.
constexpr int kFreshPercent = 70;
constexpr int kAttemptsToFit = 8;

std::optional<syntax::Node> parse_code(std::string_view source) {
  if (!source.starts_with("<?php")) return std::nullopt;
  try {
    return syntax::parse(source);
  } catch (const syntax::SyntaxError&) {
    return std::nullopt;
  }
}

bool is_loop(const Node& node) {
  return node.is(Kind::For) || node.is(Kind::While) || node.is(Kind::DoWhile);
}

}  // namespace

std::string next_input(std::string_view source, std::string_view donor, std::uint64_t seed,
                       std::size_t most_bytes, const Profile& profile) {
  support::Random random(support::scramble(seed));
  const std::optional<Node> parent =
      random.percent(kFreshPercent) ? std::nullopt : parse_code(source);
  const std::optional<Node> other = parent ? parse_code(donor) : std::nullopt;
  for (int attempt = 0; attempt < kAttemptsToFit; ++attempt) {
    // A parent that is too large already may have no mutant that fits.
    const bool mutates = parent && attempt < kAttemptsToFit / 2;
    Node tree = mutates ? *parent : generate(random.next(), profile).tree;
    if (mutates) {
      if (!any_node(tree, is_loop)) make_hot(tree, random.next(), profile.is_brief);
      mutate(tree, other ? *other : *parent, profile, random.next());
      if (profile.php_version == kEngine && random.percent(15))
        tree.text = generate_settings(random.next());
    }
    if (std::string text = syntax::print(tree); text.size() <= most_bytes) return text;
  }
  return {};
}

}  // namespace offtrace::fuzz
