// What operators and builtins need from the machine that is running them.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "engine/runtime/object.h"
#include "engine/runtime/stop.h"
#include "support/native_stack.h"

namespace offtrace::runtime {

// The values of PHP's E_* constants.
enum class Level : std::uint16_t {
  Warning = 2,
  Notice = 8,
  CompileWarning = 128,
  UserWarning = 512,
  UserNotice = 1024,
  Deprecated = 8192,
  UserDeprecated = 16384,
};
inline constexpr std::int64_t kAllLevels = 30719;
inline constexpr std::int64_t kFatalLevels = 4437;  // what `@` leaves switched on

// A PHP exception on its way to a `catch`, as a C++ exception.
struct Thrown {
  Value object;
};

class Context {
 public:
  virtual ~Context() = default;

  virtual void write(std::string_view bytes) = 0;
  // Prints a diagnostic, or calls the program's error handler. That can run any PHP code, so hold
  // no pointer into an array across it.
  virtual void report(Level level, const std::string& message) = 0;
  // Makes a standard throwable, with the current line and stack, and throws it as Thrown.
  [[noreturn]] virtual void raise(std::string_view class_name, const std::string& message) = 0;

  // `callable` is whatever PHP accepts as a callback. Neither gives a reference.
  virtual Value call(const Value& callable, std::span<const Value> arguments) = 0;
  // For a builtin that calls one callback many times, always with as many arguments.
  struct Callback {
    const Value& callable;
    // The rest is the machine's own, and is null unless the arguments can be passed as they are.
    const Callable* function = nullptr;
    Value* frame = nullptr;
    const Value* unset_end = nullptr;  // of the slots that have to start unset
  };
  virtual Callback prepare_callback(const Value& callable, std::size_t arguments) = 0;
  virtual Value call_back(const Callback& callback, std::span<const Value> arguments) = 0;
  virtual Value call_method(const Value& object, const Callable& method,
                            std::span<const Value> arguments) = 0;
  // Empty if the value can be called. Otherwise what follows "must be a valid callback, ".
  virtual std::string why_not_callable(const Value& value) = 0;

  // These give null for a name that is not defined, and refuse one that only real PHP has.
  virtual const Class* find_class(std::string_view name) = 0;
  virtual const Callable* find_function(std::string_view name) = 0;
  virtual const Value* find_constant(std::string_view name) = 0;
  // Warns and returns false if the name is taken.
  virtual bool define_constant(std::string_view name, Value value) = 0;

  // The PHP code that is running, or that called the running builtin.
  struct Caller {
    const Callable* function;  // null outside any function
    const Class* scope;
    const Class* called_class;
    bool strict_types;
  };
  virtual Caller caller() = 0;
  // An array of the current values of that function's arguments.
  virtual Value caller_arguments() = 0;
  // A copy of a closure with another $this (or null) and scope, as Closure::bind makes. Warns and
  // gives null if it cannot have those.
  virtual Value rebind_closure(const Object& closure, const Value& self, const Class* scope) = 0;
  // Of a valid callback.
  virtual Value closure_from(const Value& callable) = 0;
  // The array that var_dump shows in the place of a closure's properties.
  virtual Value describe_closure(const Object& closure) = 0;

  template <typename... Parts>
  void warn(fmt::format_string<Parts...> format, Parts&&... parts) {
    report(Level::Warning, fmt::format(format, std::forward<Parts>(parts)...));
  }
  template <typename... Parts>
  void deprecate(fmt::format_string<Parts...> format, Parts&&... parts) {
    report(Level::Deprecated, fmt::format(format, std::forward<Parts>(parts)...));
  }
  template <typename... Parts>
  [[noreturn]] void error(fmt::format_string<Parts...> format, Parts&&... parts) {
    raise("Error", fmt::format(format, std::forward<Parts>(parts)...));
    __builtin_unreachable();
  }
  template <typename... Parts>
  [[noreturn]] void type_error(fmt::format_string<Parts...> format, Parts&&... parts) {
    raise("TypeError", fmt::format(format, std::forward<Parts>(parts)...));
    __builtin_unreachable();
  }

  // Counts work against the run's step limit. Throws Stop past it.
  void charge_steps(std::uint64_t steps) {
    steps_left -= static_cast<std::int64_t>(steps);
    work_steps += static_cast<std::int64_t>(steps);
    if (steps_left < 0) [[unlikely]]
      run_out_of_steps();
  }
  static constexpr std::uint64_t kElementsPerStep = 16;
  void charge_elements(std::uint64_t elements) {
    if (elements >= kElementsPerStep) charge_steps(elements / kElementsPerStep);
  }
  // The array in `holder`, copied first and charged for if anything else holds it.
  Array& own_array(Value& holder) {
    if (holder.as_counted()->count == 1) return *holder.as_array();
    charge_elements(holder.as_array()->size());
    return holder.mutable_array();
  }
  static constexpr std::uint64_t kBytesPerStep = 128;
  void charge_bytes(std::uint64_t bytes) {
    if (bytes >= kBytesPerStep) [[unlikely]]
      charge_steps(bytes / kBytesPerStep);
  }

  // Hold one of these in each level of a recursion over the program's data, or through its code.
  // It throws Stop before the native stack runs out.
  class Nesting {
   public:
    explicit Nesting(Context& context) : depth_(context.nesting_) {
      if (depth_ > kAlwaysFits) [[unlikely]]
        check_room(depth_);
      ++depth_;
    }
    ~Nesting() { --depth_; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

   private:
    [[gnu::noinline]] static void check_room(int depth) {
      if (depth < kMaxNesting && !support::is_stack_nearly_full()) return;
      throw Stop{Stop::Reason::DepthLimit,
                 fmt::format("data or callbacks are nested more than {} deep", depth)};
    }

    static constexpr int kAlwaysFits = 100;
    static constexpr int kMaxNesting = 5000;
    int& depth_;
  };

  std::int64_t steps_left = 0;
  std::int64_t work_steps = 0;  // those taken by builtins and operators, not by loops and calls
  std::int64_t error_reporting = kAllLevels;
  bool fatal_backtraces = true;

  struct Handler {
    Value callback = Value::null();
    std::int64_t levels = kAllLevels;
  };
  std::vector<Handler> error_handlers;  // the last one is in force
  std::vector<Value> exception_handlers;

  // Where each foreach by reference goes on, for the builtins that move an array's entries. The
  // key is the address of its iterator, so a loop that has ended is overwritten in time.
  struct Loop {
    const Reference* variable = nullptr;
    std::uint32_t mark = 0;  // see Array::iteration_mark
    Array::Position position = 0;
  };
  std::map<const Value*, Loop> loops_by_reference;

  std::vector<const Counted*> being_compared;  // to notice a value that contains itself

 private:
  [[noreturn, gnu::noinline]] static void run_out_of_steps() {
    throw Stop{Stop::Reason::StepLimit};
  }

  int nesting_ = 0;
};

}  // namespace offtrace::runtime
