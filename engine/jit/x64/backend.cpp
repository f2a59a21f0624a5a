#include "engine/jit/x64/backend.h"

#include <fmt/core.h>

#include "engine/jit/code_arena.h"
#include "engine/jit/x64/lowering.h"

namespace offtrace::jit::x64 {
namespace {

// An assembler for code that will be at `start`. That is known, so nothing needs relocating.
class Assembly final : asmjit::ErrorHandler {
 public:
  Assembly(const std::uint8_t* start, asmjit::Logger* logger) {
    code_.init(asmjit::Environment::host(), reinterpret_cast<std::uintptr_t>(start));
    code_.setErrorHandler(this);
    code_.setLogger(logger);
    code_.attach(&as);
  }

  std::span<const std::uint8_t> bytes() {
    if (!error_.empty()) runtime::fail_check(fmt::format("assembler: {}", error_));
    return {as.bufferData(), as.offset()};
  }

  x86::Assembler as;

 private:
  void handleError(asmjit::Error /*error*/, const char* message,
                   asmjit::BaseEmitter* /*origin*/) override {
    if (error_.empty()) error_ = message;
  }

  asmjit::CodeHolder code_;
  std::string error_;
};

}  // namespace

struct Backend::Parts {
  CodeArena arena;
  Thunks thunks{};
};

Backend::Backend() : parts_(std::make_unique<Parts>()) {
  Assembly assembly(parts_->arena.next(), nullptr);
  parts_->thunks = emit_thunks(assembly.as, parts_->arena.next());
  parts_->arena.append(assembly.bytes());
}

Backend::~Backend() = default;

void Backend::emit(Compilation& compilation, CompiledTrace& trace, std::string* listing) {
  CodeArena& arena = parts_->arena;
  asmjit::StringLogger logger;
  logger.setIndentation(asmjit::FormatIndentationGroup::kCode, 4);
  Assembly assembly(arena.next(), listing != nullptr ? &logger : nullptr);
  Lowering(compilation, assembly.as, parts_->thunks, arena.next(), trace).run();
  const std::uint8_t* code = arena.append(assembly.bytes());
  trace.code = code;
  if (listing != nullptr) *listing += logger.data();

  if (trace.parent != nullptr) {
    for (const CompiledTrace::Jump& jump : trace.parent->trace->jumps) {
      if (jump.guard != trace.parent->guard) continue;
      const auto distance =
          std::bit_cast<std::array<std::uint8_t, 4>>(static_cast<std::int32_t>(code - jump.end));
      arena.overwrite(jump.end - distance.size(), distance);
    }
  }
  arena.make_executable();
}

const void* Backend::leave_for_anchor() const {
  return parts_->thunks.leave_for_anchor;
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

}  // namespace offtrace::jit::x64
