#include "fuzz/random_ir/check.h"

#include <fmt/core.h>

#include <deque>

#include "engine/jit/dump.h"
#include "engine/jit/ir/verifier.h"
#include "engine/jit/lockstep/digest.h"
#include "engine/jit/trace_compiler.h"
#include "engine/runtime/heap.h"
#include "fuzz/random_ir/evaluator.h"
#include "fuzz/random_ir/random_trace.h"
#include "support/random.h"

namespace offtrace::fuzz {
namespace {

using jit::Ref;
using runtime::Type;
using runtime::Value;
using Frame = std::vector<Value>;

constexpr std::uint64_t kHeapBytes = 1 << 20;
constexpr std::int64_t kIterations = 6;
constexpr int kTraces = 3;
constexpr std::size_t kSeedBytes = 4096;

// A root trace, and a side trace on each exit that is taken in turn.
class TraceChain {
 public:
  TraceChain(std::span<const std::uint8_t> bytes, runtime::FaultSet faults, bool checkers)
      : choices_(bytes) {
    compilation_.faults = faults;
    compilation_.checkers = checkers;
    compilation_.settings.registers =
        3 + static_cast<int>(choices_.below(jit::register_file().floats.size()));
    if (choices_.one_in(3))
      compilation_.settings.shuffle_registers = 1 + static_cast<int>(choices_.below(256));
    function_.code.resize(1);
    function_.slot_count = kRandomSlots;
    for (int slot = 0; slot < kRandomSlots; ++slot) {
      initial_.push_back(random_number(choices_, slot % 2 == 0 ? Type::Int : Type::Float));
    }
  }

  // Throws runtime::Stop at a difference.
  void check() {
    for (int count = 0; count < kTraces; ++count) {
      add_trace();
      Frame expected = initial_;
      compare_with_machine_code(evaluate(expected), expected);
    }
  }

  std::string listing() const {
    std::string text;
    for (const jit::CompiledTrace& trace : traces_) {
      if (trace.allocation.intervals.empty()) break;
      text += fmt::format("== trace {}\n{}", trace.number, dump_ir(trace, jit::register_file()));
    }
    return text;
  }

 private:
  void add_trace() {
    const jit::Exit* parent = exits_.empty() ? nullptr : &exits_.back();
    jit::CompiledTrace& trace = traces_.emplace_back();
    trace.number = traces_.size();
    trace.parent = parent;
    trace.ir = random_trace(choices_, parent, text_, {0, &function_, function_.code.data()});
    verify(trace.ir, "generation");
    // Half of all random branches leave at once. Turning those round lets the run go further.
    for (Ref turned = Ref::None;;) {
      Frame frame = initial_;
      const Ref guard = evaluate(frame);
      if (guard <= turned || trace.ir[guard].op != jit::Op::Branch || choices_.one_in(16)) break;
      trace.ir[guard].expected = false;
      turned = guard;
    }
    generate_code(compilation_, backend_, trace);
  }

  // Gives the guard by which the last trace leaves.
  Ref evaluate(Frame& frame) const {
    IrEvaluator evaluator(frame, kIterations);
    Ref guard = Ref::None;
    for (const jit::CompiledTrace& trace : traces_) guard = evaluator.run(trace.ir);
    evaluator.restore();
    return guard;
  }

  void compare_with_machine_code(Ref guard, const Frame& expected) {
    Frame frame = initial_;
    jit::NativeState state{.steps_left = kIterations};
    const jit::ExitId left = backend_.run(state, frame.data(), traces_.front().code);
    if (left.trace != traces_.size() || Ref{left.guard} != guard) {
      runtime::fail_check(fmt::format("wrong exit: v{} of trace {}, where the evaluator takes {}",
                                      left.guard, left.trace, name_of(guard)));
    }
    restore(exits_.emplace_back(locate_exit(compilation_, traces_.back(), guard)), state);
    for (int slot = 0; slot < kRandomSlots; ++slot) {
      const jit::Digest actual = jit::digest_of(frame[slot]);
      const jit::Digest right = jit::digest_of(expected[slot]);
      if (actual == right) continue;
      runtime::fail_check(fmt::format("wrong value: slot {} after {} is {}, the evaluator has {}",
                                      slot, name_of(guard), describe(actual), describe(right)));
    }
  }

  Choices choices_;
  runtime::Heap heap_{kHeapBytes};
  Value text_ = Value::string("text");
  bytecode::Function function_;
  Frame initial_;
  jit::Compilation compilation_;
  jit::Backend backend_;
  std::deque<jit::CompiledTrace> traces_;
  std::deque<jit::Exit> exits_;
};

}  // namespace

std::optional<std::string> check_random_ir(std::span<const std::uint8_t> bytes,
                                           runtime::FaultSet faults, bool checkers) {
  TraceChain chain(bytes, faults, checkers);
  try {
    chain.check();
  } catch (const jit::Abort&) {
    // A trace may need more spill slots than there are.
  } catch (const runtime::Stop& stop) {
    return stop.message + "\n" + chain.listing();
  }
  return std::nullopt;
}

std::vector<std::uint8_t> random_choices(std::uint64_t seed) {
  support::Random random(seed);
  std::vector<std::uint8_t> bytes(kSeedBytes);
  for (std::uint8_t& byte : bytes) byte = random.below(256);
  return bytes;
}

}  // namespace offtrace::fuzz
