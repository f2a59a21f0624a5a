// The interpreter: the reference semantics, and the state of one run.
//
// dispatch.cpp has the main loop, with control flow and the cases that must be fast. Everything
// else goes through execute(), which the JIT also calls for what it does not compile inline.
#pragma once

#include <deque>
#include <functional>
#include <set>

#include "engine/interp/class_table.h"
#include "engine/interp/frame.h"
#include "engine/interp/victim_cache.h"
#include "engine/runtime/context.h"
#include "engine/runtime/pure_context.h"

namespace offtrace::interp {

class Machine;

// How the interpreter reaches the JIT, which it knows nothing else about.
class HotCodeHook {
 public:
  virtual ~HotCodeHook() = default;
  // The countdown of `header`, an Enter or a LoopHeader, has run out, and the cursor is just after
  // it. The hook may run the program on from there. It returns Undefined, or an exception that was
  // thrown at the cursor. If the frame has returned to native code, it clears the cursor and gives
  // the result.
  virtual Value on_hot(Machine& machine, const Instruction& header) = 0;
};

struct MachineOptions {
  std::uint64_t max_steps = 0;
  std::uint64_t max_output = 0;
  std::uint32_t max_depth = 0;
  bool checkers = false;
  std::function<void(std::string_view)> output;
  HotCodeHook* hook = nullptr;
};

// What a call needs besides its arguments: the first two slots of its frame.
struct Callee {
  Value function;
  Value context = Value::null();
};

// Stands in a prepared frame for a method that __call or __callStatic will answer.
struct MagicCall : Callable {
  const Callable* target = nullptr;
  static Value marker(const runtime::BuiltinCall& call);  // its `builtin`, which is never run
};

inline bool is_builtin(const Callable& callee) {
  return callee.builtin != nullptr && callee.builtin != MagicCall::marker;
}

// Stands in a prepared frame for the constructor of a class that has none.
const Callable& empty_constructor();

class Machine final : public runtime::Context {
 public:
  Machine(const bytecode::Program& program, MachineOptions options);

  // Runs the script and gives its exit code, printing a fatal error as PHP does. Throws
  // runtime::Stop, with its line, for the ends that PHP does not have.
  int run();

  // Runs one instruction that neither enters nor leaves a frame of compiled code, with the cursor
  // on it. Says whether it jumps.
  bool execute(const Instruction& instruction);
  // Runs the instruction at the cursor, and moves the cursor on. The hook is not called, and
  // exceptions are not caught. It must not be a Throw, a rethrow or a return to native code.
  void step();

  // What an operator, or a call of the builtin prepared at `callee`, gives if it does nothing else.
  // They change no slot, and take from `steps` only if they succeed. Otherwise Undefined.
  Value operate_purely(const Value* frame, const Instruction& instruction, std::int64_t& steps);
  Value call_purely(Value* callee, const Instruction& call, std::int64_t& steps);
  bool is_pure_at_cursor();
  // The same for a call whose arguments need no conversion. It is prepared once, and before each
  // run a trace puts the arguments into it without counting them.
  const runtime::BuiltinCall& prepare_lent_call(const Callable& builtin,
                                                const Instruction& call) const;
  std::uint64_t run_lent_call(std::int64_t& steps, Value* result, const runtime::BuiltinCall& call);

  // Completes the frame, whose callee, context and arguments are in place, and moves the cursor
  // into it. Says whether it runs compiled code.
  bool enter(Value* frame, std::uint32_t count, const Instruction* call_site);
  // `function` is the copy for the scope in which the closure is made.
  Value make_closure(const Function& function, const Value& context);

  const bytecode::Program& program() const { return program_; }
  const Value& scratch_place() const { return scratch_place_; }
  const Stack& stack() const { return stack_; }
  ClassTable& classes() { return classes_; }
  // What the operand holds now, in the running frame.
  Value& slot(Operand operand) const {
    return operand.is(Operand::Kind::Constant) ? const_cast<Value&>(program_.constant(operand))
                                               : cursor.frame[operand.index()];
  }
  // The same, or what its address points to.
  Value& place(Operand operand) const {
    Value& value = slot(operand);
    const bool is_address = !operand.is(Operand::Kind::Variable) && value.is(Type::Address);
    return is_address ? *value.as_address<Value>() : value;
  }
  const Class* scope() const { return callable_of(cursor.frame).scope; }
  Value call_function(Callee callee, std::span<const Value> arguments);

  // runtime::Context
  void write(std::string_view bytes) override;
  void report(runtime::Level level, const std::string& message) override;
  [[noreturn]] void raise(std::string_view class_name, const std::string& message) override;
  Value call(const Value& callable, std::span<const Value> arguments) override;
  Callback prepare_callback(const Value& callable, std::size_t arguments) override;
  Value call_back(const Callback& callback, std::span<const Value> arguments) override;
  Value call_method(const Value& object, const Callable& method,
                    std::span<const Value> arguments) override;
  std::string why_not_callable(const Value& value) override;
  const Class* find_class(std::string_view name) override { return classes_.find(name); }
  const Callable* find_function(std::string_view name) override;
  const Value* find_constant(std::string_view name) override;
  bool define_constant(std::string_view name, Value value) override;
  Caller caller() override;
  Value caller_arguments() override;
  Value rebind_closure(const Object& closure, const Value& self, const Class* scope) override;
  Value closure_from(const Value& callable) override;
  Value describe_closure(const Object& closure) override;

  // Like report(), about another line than the one that is running.
  void report_at(runtime::Level level, const std::string& message, std::uint32_t line);

  Cursor cursor;

 private:
  // machine.cpp
  void run_script();
  int handle_uncaught(Value exception);
  int run_to_end();
  void check_counts() const;

  // error_handlers.cpp
  bool call_error_handler(runtime::Level level, const std::string& message, std::uint32_t line);
  void warn_undefined(Operand variable);
  // For a diagnostic after which PHP goes on with the instruction, even if the handler has thrown.
  void without_throwing(const std::function<void()>& diagnose);

  // output.cpp
  void print_diagnostic(std::string_view label, std::string_view message, std::uint32_t line);
  void print_fatal(const runtime::Stop& stop);
  void print_uncaught(const Value& exception);

  // symbols.cpp
  const Value* find_class_constant(std::string_view class_name, std::string_view name);
  Value read_constant(const Instruction& instruction);

  // pure.cpp
  template <typename Work>
  Value purely(std::int64_t& steps, const Work& work);

  // dispatch.cpp
  Value interpret();
  Value dispatch(bool single_step);

  // execute.cpp
  Value take(Operand operand);
  Value read(Operand operand);
  void give(const Instruction& instruction, Value value);
  Value compute(const Instruction& instruction);
  void end_silence(const Value& saved_level);
  Value& static_variable(std::uint32_t index);
  [[noreturn]] void exit(const Value& status);

  // objects.cpp
  const Class* resolve_class(const Instruction& instruction);
  Value instantiate(const Class& cls);
  Value clone(const Value& value);

  // closures.cpp
  void capture(const Instruction& instruction);

  // variables.cpp
  Value assign(Value& slot, Value value, const Property* property = nullptr);
  void fit_to_property(Value& value, const Property& property, bool through_reference);
  Value update(const Instruction& instruction, const std::function<Value*()>& locate,
               const Value& right, const Property* property = nullptr);
  Value assign_variable(const Instruction& instruction);
  Value update_variable(const Instruction& instruction);

  // elements.cpp
  Value array_key(const Value& key, Fetch fetch);
  void warn_missing_key(const Value& key);
  void add_element(const Instruction& instruction);
  void add_elements(const Instruction& instruction);
  Value read_element(const Instruction& instruction);
  bool prepare_container(const Instruction& instruction, Fetch fetch);
  Value prepare_key(const Instruction& instruction, Fetch fetch);
  Array& own_container(const Instruction& instruction);
  Value* locate_element(const Instruction& instruction, Value& key);
  [[noreturn]] void reject_string_offset(const Instruction& instruction, std::string_view message);
  Value element_place(const Instruction& instruction);
  Value assign_element(const Instruction& instruction);
  Value update_element(const Instruction& instruction);
  void unset_element(const Instruction& instruction);

  // string_offsets.cpp
  std::optional<std::int64_t> string_offset(const Value& key, Fetch fetch);
  Value read_character(const Value& string, const Value& key, Fetch fetch);
  Value assign_character(const Instruction& instruction);

  // properties.cpp
  struct Member;
  Member find_member(const Instruction& instruction, Value object);
  Member member_to_change(const Instruction& instruction, std::string_view verb);
  bool has_magic(const Member& member, runtime::Magic magic) const;
  Value call_magic(const Member& member, runtime::Magic magic, const Value& argument = {});
  Value read_member(const Member& member, Fetch fetch);
  Value write_member(const Member& member, Value value);
  Value* locate_member(const Member& member, Fetch fetch);
  Value read_property(const Instruction& instruction);
  Value property_place(const Instruction& instruction);
  Value supply_place(const Member& member);
  void release_place();
  Value assign_property(const Instruction& instruction);
  Value update_property(const Instruction& instruction);
  void bind_property(const Instruction& instruction);
  void unset_property(const Instruction& instruction);

  // typed_slots.cpp
  const Property* find_static(const Instruction& instruction, Fetch fetch);
  Value static_operation(const Instruction& instruction);
  Value typed_place(Value& slot, const Property* property, const Instruction& instruction);
  bool is_bindable(Operand source);
  void bind_typed(Value& slot, const Property* property, Value reference);
  [[noreturn]] void raise_uninitialized(const Property& property);

  // iteration.cpp
  void start_iteration(const Instruction& instruction);
  bool next_value(const Instruction& instruction);
  bool next_reference(const Instruction& instruction);
  Value* next_property(Object& object, Array::Position& position, bool by_reference);
  Value current_key(const Instruction& instruction);

  // callees.cpp
  void prepare_call(const Instruction& instruction);
  Callee find_method(const Value& object, std::string_view name, std::string& problem);
  Callee find_static_method(const Class& cls, std::string_view name, bool forwards,
                            std::string& problem);
  Callee find_callee(const Value& callable, std::string& problem);
  Callee find_callback(const Value& callable, std::string& problem);
  Callee find_method_callback(const Value& holder, std::string_view name, std::string& problem);
  Callee find_constructor(const Value& object);
  static bool can_call(const Callable& method, std::string_view name, const Class* scope);
  Value magic_call(const Callable& target, std::string_view name);

  // calls.cpp
  Value send(const Instruction& instruction);
  std::uint32_t spread_arguments(Value* frame, std::uint32_t count);
  Slot slots_to_unset(const Function& function) const;
  void collect_surplus(Value* frame, std::uint32_t count);
  Value run_builtin(const Instruction* site, bool is_strict);
  Value call_builtin(const Instruction& instruction);
  void remember_fit(const Instruction& check, const runtime::TypeHint& type, const Value& value);
  void check_argument(std::uint32_t index);
  [[noreturn]] void raise_too_few_arguments();
  Value check_result(const Instruction& instruction);
  const Instruction* apparent_call_site() const;
  bool caller_is_strict() const;

  // callbacks.cpp
  Value run_entry(const Instruction& entry);

  // call_stack.cpp
  Cursor caller_of(Cursor callee, std::size_t& native_depth) const;
  Cursor nearest_php_code() const;
  std::uint32_t current_line() const;
  Value backtrace() const;

  // exceptions.cpp
  Value make_throwable(std::string_view class_name, const std::string& message);
  Value check_throwable(Value value);
  void unwind(Value exception);
  bool find_handler(Value& exception);
  void discard_pending_return(const Value& link);

  const bytecode::Program& program_;
  MachineOptions options_;
  Stack stack_;
  ClassTable classes_;
  runtime::NameMap<const Function*> functions_;
  runtime::ExactMap<Value> constants_;
  std::uint64_t output_bytes_ = 0;
  std::uint32_t last_iteration_mark_ = 0;
  VictimCache victims_;

  // Where each call from native code was made, the innermost last.
  std::vector<Cursor> native_callers_;
  // Stands for a place that does not really exist, such as what __get returned.
  Value scratch_place_;
  const Value* scratch_frame_ = nullptr;  // that is writing through it
  mutable runtime::PureContext pure_context_;

  struct LentCalls {
    std::array<Value, Callable::kPlainArguments> arguments;  // of whichever ran last
    Value no_object;
    std::map<std::pair<const Callable*, const Instruction*>, runtime::BuiltinCall> calls;

    ~LentCalls() {
      for (Value& argument : arguments) argument.leak();
    }
  };
  mutable LentCalls lent_;

  struct RunningMagic {
    const Object* object;
    std::string_view name;
    runtime::Magic magic;
  };
  std::vector<RunningMagic> running_magic_;  // an accessor does not call itself

  std::map<std::pair<const Callable*, std::string>, MagicCall> magic_calls_;
  std::set<const Callable*> invoked_by_name_;  // closures, with ->__invoke()
};

// The warnings from compiling the program, as PHP prints them.
std::string compile_diagnostics(const bytecode::Program& program);

// For messages: "property A::$b of type int", and "scope A" or "global scope".
std::string describe(const Property& property);
std::string describe_scope(const Class* scope);

// The current values of a frame's arguments, as an array.
Value arguments_of(const Value* frame);

// Whether calling it pushes a frame of compiled code that takes the arguments as they are.
inline bool is_plain_call(const Callable& callee, const Instruction& call) {
  return callee.builtin == nullptr && (call.variant & bytecode::kSpreadsLast) == 0 &&
         call.extra <= callee.parameters.size() && !callee.is_variadic();
}

// The property that `name` means on an instance of `cls`, to code in `scope`.
struct PropertyLookup {
  const Property* property = nullptr;  // null if it is not declared
  bool is_denied = false;
};
PropertyLookup look_up_property(const Class& cls, std::string_view name, const Class* scope);

}  // namespace offtrace::interp
