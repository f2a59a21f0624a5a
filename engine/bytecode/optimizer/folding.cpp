// Evaluates operators at compile time with the interpreter's own code, so the two cannot differ.
#include "engine/bytecode/optimizer/passes.h"

namespace offtrace::bytecode {
namespace {

using runtime::Value;

// Gives up at the first sign of an effect.
class PureContext final : public runtime::Context {
 public:
  [[noreturn]] static void give_up() { runtime::refuse("an effect at compile time"); }

  void write(std::string_view) override { give_up(); }
  void report(runtime::Level, const std::string&) override { give_up(); }
  [[noreturn]] void raise(std::string_view, const std::string&) override { give_up(); }
  Value call(const Value&, std::span<const Value>) override { give_up(); }
  Value call_method(const Value&, const runtime::Callable&, std::span<const Value>) override {
    give_up();
  }
  std::string why_not_callable(const Value&) override { give_up(); }
  const runtime::Class* find_class(std::string_view) override { give_up(); }
  const runtime::Callable* find_function(std::string_view) override { give_up(); }
  const Value* find_constant(std::string_view) override { give_up(); }
  bool define_constant(std::string_view, Value) override { give_up(); }
  Caller caller() override { give_up(); }
  Value caller_arguments() override { give_up(); }
  Value rebind_closure(const runtime::Object&, const Value&, const runtime::Class*) override {
    give_up();
  }
  Value closure_from(const Value&) override { give_up(); }
  Value describe_closure(const runtime::Object&) override { give_up(); }
};

}  // namespace

Value fold(Opcode opcode, const Value& left, const Value& right) {
  if (opcode == Opcode::CastObject) return {};  // each run of it makes another object
  try {
    PureContext context;  // with no steps to spend
    return evaluate(context, opcode, left, right);
  } catch (const runtime::Stop&) {
    return {};
  }
}

}  // namespace offtrace::bytecode
