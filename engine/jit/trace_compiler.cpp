#include "engine/jit/trace_compiler.h"

#include <fmt/core.h>

#include "engine/jit/dump.h"
#include "engine/jit/ir/dead_code.h"
#include "engine/jit/ir/verifier.h"

namespace offtrace::jit {
namespace {

void note_features(Compilation& compilation, const CompiledTrace& trace, const TraceStart& start) {
  trace.ir.for_each([&](Ref ref, const Ir& instruction) {
    compilation.note(Feature::Operation, instruction.op, instruction.type,
                     trace.ir[instruction.a].op, instruction.is_call() ? instruction.immediate : 0,
                     trace.ir.is_in_loop(ref));
    compilation.note(Feature::Operation, instruction.op,
                     instruction.is_call() ? instruction.immediate : 0);
    if (instruction.b == Ref::None || instruction.op == Op::Phi) return;
    const Location right = trace.allocation.at(instruction.b, operand_position(ref));
    const bool is_wide =
        right.is_constant() && !std::in_range<std::int32_t>(trace.ir[instruction.b].immediate);
    compilation.note(Feature::Placement, instruction.op, right.kind, is_wide,
                     right.is_register() && right == trace.allocation[ref].home());
  });
  compilation.note(Feature::TraceShape, trace.parent != nullptr, start.frames.size(),
                   trace.ir.code.back().op);
}

std::string heading(std::uint16_t number, const TraceStart& start) {
  return fmt::format(
      "== trace {}, from {}\n", number,
      start.parent != nullptr ? describe(*start.parent) : describe(start.frames.back()));
}

}  // namespace

void generate_code(Compilation& compilation, Backend& backend, CompiledTrace& trace,
                   std::span<const CompiledTrace* const> arrivals) {
  if (trace.ir.code.size() > UINT16_MAX) throw Abort{"the trace is too long"};
  std::vector<Location> inherited;
  if (trace.parent != nullptr) {
    for (const Exit::Entry& entry : trace.parent->entries) inherited.push_back(entry.location);
  }
  const RegisterFile& registers = register_file();
  const Dumps& dumps = compilation.dumps;
  trace.allocation = allocate(compilation, trace.ir, registers, inherited);
  if (dumps.ir) dumps.write(dump_ir(trace, registers));
  if (dumps.intervals) dumps.write("-- live intervals\n" + dump_intervals(trace, registers));
  if (compilation.checkers) check_allocation(trace.ir, trace.allocation, registers, inherited);

  std::string listing = "-- assembly\n";
  backend.emit(compilation, trace, arrivals, dumps.assembly ? &listing : nullptr);
  if (dumps.assembly) dumps.write(listing);
}

const void* TraceCompiler::compile(const interp::Machine& machine, const TraceStart& start,
                                   const Recording& recording, const Anchor* link) {
  CompiledTrace trace{.number = static_cast<std::uint16_t>(traces_.size() + 1),
                      .parent = start.parent,
                      .root = start.parent != nullptr ? start.parent->trace->root : start.anchor};
  if (compilation_.dumps.any()) compilation_.dumps.write(heading(trace.number, start));
  trace.ir = translate(compilation_, machine, start, recording, link);
  if (compilation_.checkers) verify(trace.ir, "translation");
  remove_dead_code(compilation_, trace.ir);
  if (compilation_.checkers) verify(trace.ir, "dead code removal");
  std::vector<const CompiledTrace*> arrivals;
  if (start.anchor != nullptr) {
    for (const CompiledTrace& earlier : traces_) {
      if (earlier.link == start.anchor) arrivals.push_back(&earlier);
    }
    if (link == start.anchor && trace.ir.code.back().op == Op::Link) arrivals.push_back(&trace);
  }
  generate_code(compilation_, backend(), trace, arrivals);
  note_features(compilation_, trace, start);
  trace.exits.resize(trace.ir.code.size());
  return traces_.emplace_back(std::move(trace)).code;
}

Exit& TraceCompiler::exit(ExitId id) {
  CompiledTrace& trace = traces_[id.trace - 1];
  std::unique_ptr<Exit>& exit = trace.exits[id.guard];
  if (exit == nullptr) {
    exit = std::make_unique<Exit>(locate_exit(compilation_, trace, Ref{id.guard}));
    exit->countdown = compilation_.settings.hot_side_exit;
  }
  return *exit;
}

Backend& TraceCompiler::backend() {
  if (!backend_) backend_.emplace();
  return *backend_;
}

}  // namespace offtrace::jit
