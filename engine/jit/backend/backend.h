// This processor's back end, with the memory for its code.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "engine/jit/compiled_trace.h"
#include "engine/jit/native_state.h"

namespace offtrace::jit {

const RegisterFile& register_file();

class Backend {
 public:
  // Throws Abort if there is no memory for code.
  Backend();
  ~Backend();

  // Gives the trace its code, and leads there its parent's exit and the links of `arrivals`, which
  // may include itself. Appends the assembly to `listing` unless that is null. Throws Abort.
  void emit(Compilation& compilation, CompiledTrace& trace,
            std::span<const CompiledTrace* const> arrivals, std::string* listing);
  ExitId run(NativeState& state, runtime::Value* frame, const void* code);

 private:
  struct Parts;  // keeps asmjit out of this header
  std::unique_ptr<Parts> parts_;
};

}  // namespace offtrace::jit
