// Compiles the body of one function. Its methods are spread over this folder by subject.
//
// The order of instructions is PHP's own, since programs can see it: in particular a variable is
// read by the instruction that uses it, not where it stands in the expression.
#pragma once

#include <list>
#include <set>
#include <span>

#include "engine/bytecode/compiler/emitter.h"
#include "engine/syntax/ast.h"

namespace offtrace::bytecode {

using syntax::Kind;
using syntax::Node;

// What a piece of code is written inside of.
struct Surroundings {
  const ClassDeclaration* cls = nullptr;
  const Function* function = nullptr;
};

// functions.cpp and classes.cpp. Each gives the number of what it added to the program.
std::uint32_t compile_function(Program& program, const Node& node, Surroundings around);
std::uint32_t compile_class(Program& program, const Node& node, bool is_top_level);
std::optional<runtime::Visibility> written_visibility(const Node& node);

// magic_methods.cpp. Checks the signature of a method whose name means something to PHP.
void check_magic_method(Program& program, const ClassDeclaration& cls, const Function& method);

// types.cpp. `node` may be absent.
runtime::TypeHint compile_type(Program& program, const Node& node, Surroundings around);
// Whether a default suits the type. An int becomes a float if only that would.
bool fit_default(runtime::Value& value, const runtime::TypeHint& type);
// The word that a class name is, if it is self, parent or static.
ClassSource class_source_of(std::string_view name);
// Rejects such a word where it cannot mean anything.
void check_class_source(ClassSource source, Surroundings around, std::uint32_t line);
bool is_reserved_class_name(std::string_view name);

// namespaces.cpp. Gives the file with every name written in full and no `namespace` or `use`
// left, or nothing if it is that way already.
std::optional<Node> resolve_names(Program& program, const Node& file);
// Such a function or constant means the global one if its namespace lacks it.
bool was_bare_in_namespace(const Node& name);

// literals.cpp. The value of an expression that needs no code, or Undefined.
runtime::Value literal_value(const Node& node);
// Of a default that PHP works out as it compiles: a value of the same type, which a signature shows
// in the same way. Else Undefined.
runtime::Value folded_default(const Program& program, const Node& node, Surroundings around);
// Rejects what may not stand in a default value or a constant.
void check_constant_expression(const Node& node, bool allows_new);

// lookahead.cpp. Names in order of first appearance, leaving out nested functions' own.
void collect_variables(const Node& node, std::vector<std::string>& names);
// Finds what any function may need to know of all the others: the variables that `global` names,
// and Program::declares_get.
void scan_file(const Node& node, Program& program, std::vector<std::string>& globals);
std::size_t count_returns_through_finally(const Node& node);
// Those that `goto` can reach without entering a loop, a switch or a finally block.
std::vector<std::string> labels_in(const Node& body);

// nodes.cpp
bool is_place(const Node& node);
bool is_this(const Node& node);
bool is_call(const Node& node);
bool is_superglobal(std::string_view name);
// Whether a destructuring pattern takes any element by reference.
bool binds_references(const Node& pattern);
[[noreturn]] void refuse_node(const Node& node);

// special_calls.cpp. Whether PHP compiles this call of a builtin to an instruction of its own.
bool is_compiled_inline(const Node& call);
bool gives_temporary(const Node& call);  // which cannot go by reference
bool leaves_no_trace(const Node& call);
// Whether PHP treats this call's arguments as it does an operator's operands.
bool takes_operands(const Node& call);
// Whether it would do so even by a bare name in a namespace, were this the function's name.
bool is_frameless(std::string_view name, const Node& arguments);

class FunctionCompiler : Emitter {
 public:
  FunctionCompiler(Program& program, Function& function, const ClassDeclaration* cls)
      : Emitter(program, function), class_(cls) {}

  // bodies.cpp
  void compile_script(const Node& file, std::size_t leading_declares);
  void compile_body(const Node& declaration);
  void compile_initializer(const Node& value);

 private:
  // Something that `break`, `return` or `goto` has to undo on its way out.
  struct Scope {
    enum class Kind : std::uint8_t { Loop, Switch, Try, Finally };
    Kind kind;
    Operand held;  // an iterator, a switch's subject, or the link of a finally block
    Label break_label;
    Label next_label;                 // where `continue` goes, or the finally block of a Try
    std::vector<std::string> labels;  // that `goto` can reach without leaving this scope
  };

  // A variable, element or property whose subexpressions have been evaluated. PHP walks the path
  // itself only later, after the right side of an assignment.
  struct Place {
    struct Step {
      Kind kind;  // Index, Property or StaticProperty
      Operand key;
      std::uint32_t line = 0;  // where the key ends; 0 leaves the line as it is
    };
    Operand base;  // a class if the first step is a static property
    std::vector<Step> steps;
  };

  // The instructions that do one thing to each kind of place.
  struct PlaceOpcodes {
    Opcode variable;
    Opcode element;
    Opcode property;
    Opcode static_property;

    Opcode for_step(Kind kind) const {
      if (kind == Kind::Index) return element;
      return kind == Kind::Property ? property : static_property;
    }
  };

  // bodies.cpp
  void begin(const Node& body);
  void top_level_statement(const Node& node);
  void receive_parameters(const Node& parameters);
  void store_promoted(const Node& parameters);
  void finish(std::uint32_t line);
  Operand variable(std::string_view name) const;
  void diagnose(runtime::Level level, std::string message);
  Operand constant_expression(const Node& node, bool allows_new);

  // statements.cpp
  void statement(const Node& node);
  void statements(const Node& block);
  void if_statement(const Node& node);
  void loop(const Node& node);
  void foreach_statement(const Node& node);
  void switch_statement(const Node& node);
  void global_statement(const Node& name);
  void static_statement(const Node& node);
  void const_statement(const Node& declarator);
  void declare_statement(const Node& node);

  // jumps.cpp
  Scope& open_scope(Scope::Kind kind, const Node& body, Operand held = {});
  void leave_scopes(std::size_t count, Operand pending = {});
  void break_statement(const Node& node);
  void goto_statement(const Node& node);
  [[noreturn]] void reject_goto(const Node& node) const;
  void label_statement(const Node& node);
  void return_statement(const Node& node);
  Operand returned_value(const Node& node);
  Operand checked_for_reference(Operand value, const Node& node);
  void emit_return(Operand value);
  void try_statement(const Node& node);
  void catch_clauses(const Node& clauses, Operand exception, Label& done);

  // expressions.cpp
  Operand expression(const Node& node);
  void expression_into(Operand destination, const Node& node);
  void evaluate_and_discard(const Node& node);
  void jump_if(bool truth, const Node& condition, Label& label);
  Operand named_constant(const Node& node);
  Operand array_literal(const Node& node, std::uint32_t outermost_line);
  void expect_growth(Operand text);
  Operand interpolation(const Node& node);
  Operand unary(const Node& node);
  Operand binary(const Node& node);
  Operand silence(const Node& operand);
  Operand truth_value(const Node& condition);
  Operand conditional(const Node& node);
  Operand match(const Node& node);
  Operand class_reference(const Node& node, ClassUse use = ClassUse::Needed);
  Operand class_constant(const Node& node);
  Operand member_name(const Node& node);
  Operand method_name(const Node& node);
  Operand closure(const Node& node);

  // places.cpp
  Place evaluate_place(const Node& node, Fetch fetch);
  Operand read(const Place& place, Fetch fetch);
  Operand read(const Node& node, Fetch fetch) { return read(evaluate_place(node, fetch), fetch); }
  Operand walk(const Place& place, std::size_t steps, Fetch fetch);
  Offset change(const Place& place, const PlaceOpcodes& opcodes, Fetch fetch, Operand value);
  Operand finish_change(const Place& place, Offset change);
  void release_base(const Place& place);
  Operand reference_to(const Place& place);
  Operand reference_to(const Node& node);
  Place writable_place(const Node& node, Fetch fetch);
  void bind(const Place& place, Operand reference);
  void unset(const Node& node);
  Operand isset(const Node& node);

  // assignments.cpp
  Operand assignment(const Node& node);
  bool assign_in_parallel(const Node& node);
  Operand assign(const Place& place, Operand value);
  void assign_to(const Node& target, Operand value);
  void destructure(const Node& pattern, Operand source);
  Operand assign_reference(const Node& node, bool gives_reference = false);
  Operand update(const Node& target, runtime::Operation operation, const Node* right,
                 bool gives_old);
  Operand assign_if_null(const Node& node);

  // calls.cpp
  Operand call(const Node& node, bool keeps_reference = false);
  Operand call_with_operands(const Node& node);
  Operand new_object(const Node& node);
  Operand finish_call(const Node& arguments, const runtime::Callable* callee, std::uint32_t line);
  void spread_argument(const Node& node, Operand frame, Operand list, std::uint32_t index);
  void argument(const Node& node, Operand frame, std::uint32_t index,
                const runtime::Callable* callee);

  const ClassDeclaration* class_;
  const Node* body_ = nullptr;
  std::span<const Node> leading_declares_;  // of the script: those before any other statement
  bool in_constant_expression_ = false;
  bool may_hold_place_ = false;  // since the last ReleasePlace
  std::list<Scope> scopes_;      // the innermost first; a list keeps their labels in place
  runtime::ExactMap<Slot> slots_;
  std::set<std::string_view>
      lasting_;  // the captured and static variables, which share a table in PHP
  runtime::ExactMap<Label> labels_;
  std::vector<std::string> outermost_labels_;
  Slot next_pending_slot_ = 0;
};

}  // namespace offtrace::bytecode
