#include "engine/syntax/ast.h"

#include <array>

namespace offtrace::syntax {
namespace {

struct KindRow {
  std::string_view name;
  Category category;
};

#define ROW(name, category) KindRow{#name, Category::category},
constexpr std::array kKinds = {OFFTRACE_NODE_KINDS(ROW)};
#undef ROW

#define ROW(name, spelling) std::string_view(spelling),
constexpr std::array kSpellings = {OFFTRACE_OPERATORS(ROW)};
#undef ROW

}  // namespace

bool operator==(const Node& left, const Node& right) {
  return left.kind == right.kind && left.op == right.op && left.flags == right.flags &&
         left.text == right.text && left.children == right.children;
}

std::string_view name_of(Kind kind) {
  return kKinds[static_cast<std::size_t>(kind)].name;
}

Category category_of(Kind kind) {
  return kKinds[static_cast<std::size_t>(kind)].category;
}

std::string_view spelling_of(Operator op) {
  return kSpellings[static_cast<std::size_t>(op)];
}

}  // namespace offtrace::syntax
