#include "harness/php/binary/compiler_code.h"

#include <fnmatch.h>

#include <string>

namespace offtrace::harness::php {
namespace {

constexpr const char* kFiles =
    "@(ir|ir_*|zend_jit*|block_pass|compact_*|dce|dfa_pass|escape_analysis|nop_removal|optimize_*|"
    "pass[13]|sccp|scdf|zend_@(call_graph|cfg|dfg|func_info|inference|optimizer|ssa)).c";
// Of those that other files call, whose own file the symbols do not give.
constexpr const char* kNames =
    "@(?(_)ir_|dasm_|dce_|sccp_|scdf_|zend_@(jit|optimiz|ssa_|cfg_|df[ag]_|infer|analyze_call|"
    "build_@(cfg|dfg|ssa|call_)|update_type_info|may_throw|array_@(element_type|type_info)|"
    "fetch_@(arg_info_type|class_const_info)|*@(func|return)_info|foreach_op_array))*";
constexpr const char* kDiagnostics = "@(ir|zend_jit)_@(dump|print|save|gdb|perf|disasm)*";

bool matches(const char* pattern, const std::string& text) {
  return fnmatch(pattern, text.c_str(), FNM_EXTMATCH) == 0;
}

bool is_of_compiler(const ElfFile::Function& function) {
  return (matches(kFiles, function.file) || matches(kNames, function.name)) &&
         !matches(kDiagnostics, function.file) && !matches(kDiagnostics, function.name);
}

}  // namespace

// A linker keeps the code of neighbouring files together. So a function that has lost its name is
// taken for the compiler's if the named ones on both sides are, or if it is in opcache.so.
std::vector<std::uint64_t> compiler_functions(const ElfFile& elf, bool is_opcache) {
  std::vector<std::uint64_t> chosen;
  std::vector<std::uint64_t> nameless;
  bool follows_compiler = false;
  for (const auto& [address, function] : elf.functions) {
    if (function.name.empty()) {
      (is_opcache ? chosen : nameless).push_back(address);
      continue;
    }
    const bool belongs = is_of_compiler(function);
    if (belongs && follows_compiler) chosen.insert(chosen.end(), nameless.begin(), nameless.end());
    if (belongs) chosen.push_back(address);
    nameless.clear();
    follows_compiler = belongs;
  }
  return chosen;
}

}  // namespace offtrace::harness::php
