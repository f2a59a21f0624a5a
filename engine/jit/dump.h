// Prints traces, their allocation and their exits for people.
#pragma once

#include <string>

#include "engine/jit/compiled_trace.h"

namespace offtrace::jit {

std::string name_of(Ref ref);
std::string name_of(Location location, const RegisterFile& registers);
// One instruction, such as "v7 = AddChecked v5, 1".
std::string describe(const Trace& trace, Ref ref);
// "line 9 of lookup".
std::string describe(const InlinedFrame& frame);
// "trace 1, exit 8, line 9".
std::string describe(const Exit& exit);

// Each instruction with its register, and each guard with its snapshot.
std::string dump_ir(const CompiledTrace& trace, const RegisterFile& registers);
std::string dump_intervals(const CompiledTrace& trace, const RegisterFile& registers);

}  // namespace offtrace::jit
