// Adds a wild statement among others, or puts a wild value in the place of another. Where there is
// no wild code yet, it adds a piece that works on one of the program's variables.
#include <algorithm>

#include "fuzz/generator/generator.h"
#include "fuzz/mutators/mutator.h"
#include "fuzz/mutators/sites.h"

namespace offtrace::fuzz {
namespace {

// Before the first code that runs, and so after the declarations that they may build on.
void add_declarations(Node& program, const Nodes& declarations) {
  const auto runs = [](const Node& node) {
    return node.is(Kind::For) || node.is(Kind::Try) || node.is(Kind::ExpressionStatement);
  };
  program.children.insert(std::ranges::find_if(program.children, runs), declarations.begin(),
                          declarations.end());
}

}  // namespace

bool insert_wild_code(const Mutation& mutation) {
  const auto& [program, donor, random, profile] = mutation;
  if (profile.php_version == kEngine) return false;
  std::optional<WildCode> wild;
  if (random.percent(50)) {
    const auto site = pick_value(program, random, [](const Node&) { return true; });
    if (site)
      wild = generate_wild_code(random.next(), profile, program, site->visible.writable,
                                /*is_value=*/true);
    if (wild) *site->node = wild->code.front();
  } else {
    const auto gap = pick_gap(program, random);
    if (gap)
      wild = generate_wild_code(random.next(), profile, program, gap->visible.writable,
                                /*is_value=*/false);
    if (gap && !wild && !gap->visible.readable.empty()) {
      const std::string& given = random.pick(gap->visible.readable);
      wild = generate_wild_piece(random.next(), profile, program, given);
    }
    if (wild) gap->block->children.insert(gap->position(), wild->code.begin(), wild->code.end());
  }
  if (wild) add_declarations(program, wild->declarations);
  return wild.has_value();
}

}  // namespace offtrace::fuzz
