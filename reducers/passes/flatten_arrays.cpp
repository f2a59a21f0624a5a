// Shrinks an array together with the code that indexes it: neither can change alone.
#include <algorithm>

#include "engine/syntax/literals.h"
#include "reducers/passes/passes.h"

namespace offtrace::reducers {
namespace {

constexpr std::size_t kLongest = 16;

bool is_short_list(const Node& node) {
  return node.is(Kind::Array) && !node.children.empty() && node.children.size() <= kLongest &&
         std::all_of(node.children.begin(), node.children.end(), is_expression);
}

bool is_indexed(const Site& mention) {
  return mention.is_in(Kind::Index) && mention.index == 0;
}

// The lists that are assigned to the variable, or passed for it.
std::vector<const Node*> lists_of(const Outline& outline, const Variable& variable) {
  std::vector<const Node*> lists;
  for (const Site* mention : variable.mentions) {
    if (mention->is_in(Kind::Assign) && mention->index == 0)
      lists.push_back(&mention->parent->node[1]);
    if (!mention->is(Kind::Parameter) || variable.scope->node.text.empty()) continue;
    for (const Site* call : calls_of(outline, *variable.scope)) {
      const std::vector<Node>& arguments = call->node.children.back().children;
      if (mention->index < arguments.size()) lists.push_back(&arguments[mention->index]);
    }
  }
  std::erase_if(lists, [](const Node* list) { return !is_short_list(*list); });
  return lists;
}

// `$a = [1, 2]; $a[$i]++;` becomes `$a = 1; $a++;`.
Edit as_scalar(const Variable& variable, const std::vector<const Node*>& lists,
               std::size_t position) {
  return [mentions = variable.mentions, lists, position](Rewrite& rewrite) {
    for (const Node* list : lists) {
      rewrite.replace(*list, (*list)[std::min(position, list->children.size() - 1)]);
    }
    for (const Site* mention : mentions) {
      if (is_indexed(*mention)) rewrite.replace(mention->parent->node, mention->node);
      if (mention->is(Kind::Parameter)) rewrite.remove(mention->node[0]);
    }
  };
}

// `$a = [1, 2]; $a[1];` becomes `$a = [2]; $a[0];`. A mask such as `$i & 3` shrinks likewise.
Edit without_elements(const Variable& variable, const std::vector<const Node*>& lists,
                      std::size_t first, std::size_t count) {
  return [mentions = variable.mentions, lists, first, count](Rewrite& rewrite) {
    for (const Node* list : lists) {
      for (std::size_t index = first; index < std::min(first + count, list->children.size());
           ++index) {
        rewrite.remove((*list)[index]);
      }
    }
    for (const Site* mention : mentions) {
      if (!is_indexed(*mention)) continue;
      for (const Site& site : mention->parent->child(1).subtree()) {
        const bool is_key =
            site.parent == mention->parent || site.parent->node.op == Operator::BitAnd ||
            site.parent->node.op == Operator::Modulo || site.is_in(Kind::Conditional);
        if (!site.is(Kind::Integer) || !is_key) continue;
        const std::int64_t key = syntax::integer_value(site.node);
        if (key < static_cast<std::int64_t>(first)) continue;
        rewrite.replace(site.node, build::integer(std::max<std::int64_t>(
                                       key - static_cast<std::int64_t>(count), 0)));
      }
    }
  };
}

void propose_for(const Outline& outline, const Variable& variable, Edits& edits) {
  if (std::none_of(variable.mentions.begin(), variable.mentions.end(),
                   [](const Site* mention) { return is_indexed(*mention); })) {
    return;
  }
  const std::vector<const Node*> lists = lists_of(outline, variable);
  if (lists.empty()) return;
  const std::size_t length = lists[0]->children.size();
  for (std::size_t position = 0; position < length; ++position) {
    edits.push_back(as_scalar(variable, lists, position));
  }
  if (length >= 4) {
    edits.push_back(without_elements(variable, lists, length / 2, length / 2));
    edits.push_back(without_elements(variable, lists, 0, length / 2));
  }
  for (std::size_t position = 0; position < length && length > 1; ++position) {
    edits.push_back(without_elements(variable, lists, position, 1));
  }
}

}  // namespace

bool flatten_arrays(Search& search) {
  return search.shrink([](const Outline& outline) {
    Edits edits;
    for (const Variable& variable : variables_of(outline)) propose_for(outline, variable, edits);
    return edits;
  });
}

}  // namespace offtrace::reducers
