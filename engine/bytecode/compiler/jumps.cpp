// Compiles `try`, and the statements that leave other statements: break, continue, goto, return.
//
// A finally block is a subroutine. Each way out of its `try` calls it with EnterFinally and then
// carries on; an exception enters it through the function's regions.
#include <algorithm>

#include "engine/bytecode/compiler/function_compiler.h"

namespace offtrace::bytecode {
namespace {

using runtime::fatal;
using runtime::TypeHint;
using runtime::Value;

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// Fills `path` with the statements from the label out to `node`, if the label is in there.
bool find_label(const Node& node, std::string_view label, std::vector<const Node*>& path) {
  const auto holds_label = [&](const Node& child) {
    return category_of(child.kind) != syntax::Category::Expression && !child.is(Kind::Function) &&
           !child.is(Kind::ClassLike) && find_label(child, label, path);
  };
  const bool found = node.is(Kind::Label)
                         ? node.text == label
                         : std::any_of(node.children.begin(), node.children.end(), holds_label);
  if (found) path.push_back(&node);
  return found;
}

}  // namespace

FunctionCompiler::Scope& FunctionCompiler::open_scope(Scope::Kind kind, const Node& body,
                                                      Operand held) {
  return scopes_.emplace_front(Scope{.kind = kind, .held = held, .labels = labels_in(body)});
}

void FunctionCompiler::leave_scopes(std::size_t count, Operand pending) {
  const Slot top = top_;
  for (auto scope = scopes_.begin(); count > 0; ++scope, --count) {
    if (scope->kind == Scope::Kind::Try) {
      emit_jump(Opcode::EnterFinally, scope->next_label, pending.kept()).result = scope->held;
    } else if (scope->kind == Scope::Kind::Finally) {
      emit(Opcode::DiscardFinally, scope->held);
    } else if (scope->held.present()) {
      emit(Opcode::Free, scope->held);
    }
  }
  top_ = top;  // the code after the jump still has those temporaries
}

void FunctionCompiler::break_statement(const Node& node) {
  const std::string_view word = node.is(Kind::Break) ? "break" : "continue";
  if (node[0].present() && !node[0].is(Kind::Integer)) {
    fatal(fmt::format("'{}' operator with non-integer operand is no longer supported", word),
          line_);
  }
  const std::int64_t depth = node[0].present() ? literal_value(node[0]).as_int() : 1;
  if (depth < 1) fatal(fmt::format("'{}' operator accepts only positive integers", word), line_);

  const auto is_breakable = [](const Scope& scope) { return scope.kind <= Scope::Kind::Switch; };
  const std::int64_t available = std::count_if(scopes_.begin(), scopes_.end(), is_breakable);
  if (available == 0) fatal(fmt::format("'{}' not in the 'loop' or 'switch' context", word), line_);
  if (depth > available) fatal(fmt::format("Cannot '{}' {} levels", word, depth), line_);

  auto target = scopes_.begin();
  for (std::int64_t left = depth; !is_breakable(*target) || --left > 0; ++target) {
    if (target->kind == Scope::Kind::Finally) {
      fatal("jump out of a finally block is disallowed", line_);
    }
  }
  const bool continues = node.is(Kind::Continue) && target->kind == Scope::Kind::Loop;
  if (node.is(Kind::Continue) && !continues) {
    const std::string count = depth == 1 ? "" : fmt::format(" {}", depth);
    diagnose(
        runtime::Level::CompileWarning,
        fmt::format(R"("continue{0}" targeting switch is equivalent to "break{0}")", count) +
            (depth < available ? fmt::format(R"(. Did you mean to use "continue {}"?)", depth + 1)
                               : ""));
  }
  leave_scopes(std::distance(scopes_.begin(), target));
  emit_jump(Opcode::Jump, continues ? target->next_label : target->break_label);
}

void FunctionCompiler::goto_statement(const Node& node) {
  const auto has_label = [&](const Scope& scope) { return contains(scope.labels, node.text); };
  const auto target = std::find_if(scopes_.begin(), scopes_.end(), has_label);
  if (target == scopes_.end() && !contains(outermost_labels_, node.text)) reject_goto(node);
  if (std::any_of(scopes_.begin(), target,
                  [](const Scope& scope) { return scope.kind == Scope::Kind::Finally; })) {
    fatal("jump out of a finally block is disallowed", line_);
  }
  leave_scopes(std::distance(scopes_.begin(), target));
  emit_jump(Opcode::Jump, labels_[node.text]);
}

void FunctionCompiler::reject_goto(const Node& node) const {
  std::vector<const Node*> path;
  if (!find_label(*body_, node.text, path)) {
    fatal(fmt::format("'goto' to undefined label '{}'", node.text), line_);
  }
  for (std::size_t index = 1; index < path.size(); ++index) {
    const Node& outer = *path[index];
    if (outer.is(Kind::Try) && path[index - 1] == &outer[2]) {
      fatal("jump into a finally block is disallowed", line_);
    }
    if (outer.kind >= Kind::While && outer.kind <= Kind::Switch) break;
  }
  fatal("'goto' into loop or switch statement is disallowed", line_);
}

void FunctionCompiler::label_statement(const Node& node) {
  Label& label = labels_[node.text];
  if (label.offset) fatal(fmt::format("Label '{}' already defined", node.text), line_);
  place(label);
  emit(Opcode::LoopHeader);
}

void FunctionCompiler::return_statement(const Node& node) {
  const TypeHint& type = function_.return_type;
  const std::string_view noun = class_ != nullptr ? "method" : "function";
  const bool is_checked = type.is_declared() && type.bits != TypeHint::kVoid;
  if (type.bits == TypeHint::kNever) {
    fatal(fmt::format("A never-returning {} must not return", noun), line_);
  }
  if (type.bits == TypeHint::kVoid && node[0].present()) {
    const bool is_null = literal_value(node[0]).is(runtime::Type::Null);
    fatal(fmt::format("A void {} must not return a value{}", noun,
                      is_null ? R"( (did you mean "return;" instead of "return null;"?))" : ""),
          line_);
  }
  if (is_checked && !node[0].present()) {
    const bool is_nullable = type.admits(runtime::Type::Null);
    fatal(fmt::format("A {} with return type must return a value{}", noun,
                      is_nullable ? R"( (did you mean "return null;" instead of "return;"?))" : ""),
          line_);
  }

  Operand value = returned_value(node[0]);

  // The value has to outlast the finally blocks, which use the temporaries for themselves.
  const auto runs_finally = [](const Scope& scope) { return scope.kind == Scope::Kind::Try; };
  Operand pending;
  if (!value.is(Operand::Kind::Constant) &&
      std::any_of(scopes_.begin(), scopes_.end(), runs_finally)) {
    pending = Operand::temporary(next_pending_slot_++);
    move_into(pending, std::exchange(value, pending));
  }
  leave_scopes(scopes_.size(), pending);
  emit_return(checked_for_reference(value, node[0]));
}

// `node` is absent if the function returns nothing.
Operand FunctionCompiler::returned_value(const Node& node) {
  const TypeHint& type = function_.return_type;
  const bool by_reference = function_.returns_reference;
  const bool has_place = is_place(node) || is_call(node);
  Operand value;
  if (!node.present()) {
    value = constant(Value::null());
  } else if (by_reference && node.is(Kind::AssignReference)) {
    value = assign_reference(node, /*gives_reference=*/true);
  } else {
    value = by_reference && has_place ? reference_to(node) : expression(node);
  }
  const bool is_known_to_fit =
      value.is(Operand::Kind::Constant) && type.admits(program_.constant(value).type());
  if (type.is_declared() && type.bits != TypeHint::kVoid && !is_known_to_fit) {
    value = emit_value(Opcode::CheckResult, value).result;
  }
  return value;
}

// PHP gives the notice for a value that is no reference only after the finally blocks.
Operand FunctionCompiler::checked_for_reference(Operand value, const Node& node) {
  if (!function_.returns_reference || is_place(node)) return value;
  emit_value(Opcode::CheckResult, value).extra = static_cast<std::uint32_t>(ResultCheck::Reference);
  return last().result;
}

void FunctionCompiler::emit_return(Operand value) {
  // The script's variables outlive it, for the checks at the end of the run.
  const bool in_script = &function_ == &program_.script();
  emit(Opcode::Return, value).extra = in_script ? kHeaderSlots : function_.variables_end();
}

void FunctionCompiler::try_statement(const Node& node) {
  const bool has_catch = !node[1].children.empty();
  const bool has_finally = node[2].present();
  if (!has_catch && !has_finally) fatal("Cannot use try without catch or finally", line_);
  const Operand link = push_temporary();
  Region region{.start = here(), .slot = link.index()};
  if (has_finally) open_scope(Scope::Kind::Try, node, link);

  Label done;
  statement(node[0]);
  if (has_catch) emit_jump(Opcode::Jump, done);
  region.catches = here();
  if (has_catch) catch_clauses(node[1], push_temporary(), done);
  place(done);
  top_ = link.index() + 1;

  Label after;
  if (has_finally) {
    leave_scopes(1);
    emit_jump(Opcode::Jump, after);
    place(scopes_.front().next_label);
    scopes_.pop_front();
  }
  region.finally = here();
  if (!has_catch) region.catches = here();
  if (has_finally) {
    open_scope(Scope::Kind::Finally, node[2], link);
    statement(node[2]);
    emit(Opcode::LeaveFinally, link);
    scopes_.pop_front();
  }
  place(after);
  region.end = here();
  function_.add_region(region);
}

void FunctionCompiler::catch_clauses(const Node& clauses, Operand exception, Label& done) {
  for (const Node& clause : clauses.children) {
    Label matched;
    Label next;
    line_ = clause.line;
    for (const Node& name : clause[0].children) {
      if (class_source_of(name.text) != ClassSource::Operand) {
        fatal("Bad class name in the catch statement", line_);
      }
      const Operand cls = class_reference(name, ClassUse::MayBeMissing);
      emit_jump(Opcode::JumpIfTrue, matched,
                emit_value(Opcode::InstanceOf, exception.kept(), cls).result);
    }
    emit_jump(Opcode::Jump, next);
    place(matched);
    if (clause[1].present()) {
      assign_to(clause[1], exception);
      last().variant = kCatches;
    } else {
      emit(Opcode::Free, exception);
    }
    top_ = exception.index();
    statement(clause[2]);
    emit_jump(Opcode::Jump, done);
    place(next);
    push_temporary();
  }
  emit(Opcode::Throw, exception);
}

}  // namespace offtrace::bytecode
