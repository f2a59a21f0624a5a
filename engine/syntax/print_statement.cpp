// Prints statements. Every body gets braces.
#include "engine/syntax/writer.h"

namespace offtrace::syntax {

void Writer::statement(const Node& node) {
  switch (node.kind) {
    case Kind::Block: return braced(node);
    case Kind::If: return if_statement(node);
    case Kind::While: header("while", node[0]); return braced(node[1]);
    case Kind::For: return for_statement(node);
    case Kind::Foreach: return foreach_statement(node);
    case Kind::Switch: header("switch", node[0]); return braced(node[1]);
    case Kind::Try: return try_statement(node);
    case Kind::Label: write(node.text); return write(":");
    case Kind::HaltCompiler: write("__halt_compiler();"); return write(node.text);
    case Kind::InlineHtml:
      // The closing tag swallows one line ending, so the text stays as it is.
      write("?>\n");
      write(node.text);
      return write("<?php");

    // The rest end in a semicolon.
    case Kind::ExpressionStatement: expression(node[0]); break;
    case Kind::Echo:
      write("echo ");
      joined(node);
      break;
    case Kind::Global:
      write("global ");
      joined(node);
      break;
    case Kind::Static:
      write("static ");
      declarators(node, "$");
      break;
    case Kind::Const:
      write("const ");
      declarators(node, "");
      break;
    case Kind::Unset: enclosed("unset(", node, ")"); break;
    case Kind::Goto:
      write("goto ");
      write(node.text);
      break;
    case Kind::Break:
      write("break");
      optional(" ", node[0]);
      break;
    case Kind::Continue:
      write("continue");
      optional(" ", node[0]);
      break;
    case Kind::Return:
      write("return");
      optional(" ", node[0]);
      break;
    case Kind::DoWhile:
      optional("do ", node[0]);
      optional(" while (", node[1], ")");
      break;
    default: return declaration(node);
  }
  write(";");
}

void Writer::header(std::string_view keyword, const Node& subject) {
  write(keyword);
  optional(" (", subject, ") ");
}

void Writer::if_statement(const Node& node) {
  const Node* branch = &node;
  for (; branch->is(Kind::If); branch = &(*branch)[2]) {
    header(branch == &node ? "if" : " elseif", (*branch)[0]);
    braced((*branch)[1]);
  }
  optional(" else ", *branch);
}

void Writer::for_statement(const Node& node) {
  write("for (");
  joined(node[0]);
  write(node[1].children.empty() ? ";" : "; ");
  joined(node[1]);
  write(node[2].children.empty() ? ";" : "; ");
  joined(node[2]);
  optional(") ", node[3]);
}

void Writer::foreach_statement(const Node& node) {
  optional("foreach (", node[0], " as ");
  optional("", node[1], " => ");
  any(node[2]);
  optional(") ", node[3]);
}

void Writer::switch_case(const Node& node) {
  optional("case ", node[0]);
  write(node[0].present() ? ":" : "default:");
  ++indentation_;
  lines(node[1].children);
  --indentation_;
}

void Writer::try_statement(const Node& node) {
  optional("try ", node[0]);
  for (const Node& clause : node[1].children) optional(" ", clause);
  optional(" finally ", node[2]);
}

void Writer::catch_clause(const Node& node) {
  write("catch (");
  joined(node[0], " | ");
  optional(" ", node[1]);
  optional(") ", node[2]);
}

}  // namespace offtrace::syntax
