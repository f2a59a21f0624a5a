// Which functions of a php binary or of its opcache.so are the optimizer, the JITs and the IR
// library. Those that only print dumps or serve a debugger are left out.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/php/binary/elf_file.h"

namespace offtrace::harness::php {

// Their addresses, in order.
std::vector<std::uint64_t> compiler_functions(const ElfFile& elf, bool is_opcache);

}  // namespace offtrace::harness::php
