#include "engine/jit/backend/backend.h"

#include <fmt/core.h>

#include <bit>

#include "engine/jit/backend/processor.h"

namespace offtrace::jit {
namespace {

// Code that will be at `start`.
class Assembly final : asmjit::ErrorHandler {
 public:
  Assembly(const std::uint8_t* start, asmjit::Logger* logger) {
    code.init(asmjit::Environment(this_processor().architecture),
              reinterpret_cast<std::uintptr_t>(start));
    code.setErrorHandler(this);
    code.setLogger(logger);
  }

  std::span<const std::uint8_t> bytes() const {
    if (!error_.empty()) runtime::fail_check(fmt::format("assembler: {}", error_));
    return {code.textSection()->data(), code.textSection()->bufferSize()};
  }

  asmjit::CodeHolder code;

 private:
  void handleError(asmjit::Error /*error*/, const char* message,
                   asmjit::BaseEmitter* /*origin*/) override {
    if (error_.empty()) error_ = message;
  }

  std::string error_;
};

}  // namespace

const RegisterFile& register_file() {
  return this_processor().registers;
}

struct Backend::Parts {
  CodeArena arena;
  Thunks thunks{};
};

Backend::Backend() : parts_(std::make_unique<Parts>()) {
  Assembly assembly(parts_->arena.next(), nullptr);
  parts_->thunks = this_processor().emit_thunks(assembly.code);
  parts_->arena.append(assembly.bytes());
}

Backend::~Backend() = default;

void Backend::emit(Compilation& compilation, CompiledTrace& trace,
                   std::span<const CompiledTrace* const> arrivals, std::string* listing) {
  CodeArena& arena = parts_->arena;
  asmjit::StringLogger logger;
  logger.setIndentation(asmjit::FormatIndentationGroup::kCode, 4);
  Assembly assembly(arena.next(), listing != nullptr ? &logger : nullptr);
  this_processor().lower({compilation, trace, assembly.code, parts_->thunks});
  const std::uint8_t* code = arena.append(assembly.bytes());
  trace.code = code;
  if (listing != nullptr) *listing += logger.data();

  if (trace.parent != nullptr) {
    for (const CompiledTrace::Jump& jump : trace.parent->trace->jumps) {
      if (jump.guard == trace.parent->guard) this_processor().redirect(arena, jump.end, code);
    }
  }
  for (const CompiledTrace* arrival : arrivals)
    this_processor().redirect(arena, arrival->link_end, code);
  arena.make_executable();
}

// UBSan would look for a C++ function's signature in front of the code.
#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
ExitId
Backend::run(NativeState& state, runtime::Value* frame, const void* code) {
  using Enter = std::uint32_t (*)(NativeState*, runtime::Value*, const void*);
  const auto enter = reinterpret_cast<Enter>(const_cast<void*>(parts_->thunks.enter));
  return std::bit_cast<ExitId>(enter(&state, frame, code));
}

}  // namespace offtrace::jit
