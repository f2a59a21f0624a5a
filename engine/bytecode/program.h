// A compiled PHP file.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "engine/bytecode/instruction.h"
#include "engine/runtime/object.h"

namespace offtrace::bytecode {

// An index into a function's code.
using Offset = std::uint32_t;

// A stretch of code that an exception cannot leave unnoticed: a `try` statement, or `@`.
struct Region {
  Offset start = 0;
  Offset catches = 0;  // equals `finally` if there is no catch
  Offset finally = 0;  // equals `end` if there is no finally
  Offset end = 0;
  // The link of the finally block, or the level that `@` saved. A caught exception arrives in the
  // slot after it, and all later slots are free.
  Slot slot = 0;
  bool is_silence = false;
  std::size_t outer = SIZE_MAX;  // the index of the next region around it, if there is one

  bool contains(Offset offset) const { return offset >= start && offset < end; }
  bool has_catch() const { return catches < finally; }
  bool has_finally() const { return finally < end; }
};

struct Function : runtime::Callable {
  std::vector<Instruction> code;
  std::vector<Region> regions;  // in the order of their ends, and so inner ones first

  // By slot, less the header. Parameters come first; slots for pending return values have no name.
  std::vector<std::string> variables;
  Slot slot_count = 0;
  // Of the script: those that `global` can reach from anywhere.
  runtime::ExactMap<Slot> global_slots;

  std::uint32_t line = 0;
  std::vector<std::uint32_t> parameter_lines;
  const Function* original = nullptr;  // of a copy that was made for a class
  bool uses_this = false;
  std::vector<std::string> captures;
  std::vector<std::string> statics;
  mutable std::vector<runtime::Value> static_values;  // a closure keeps its own

  Slot parameters_end() const { return kHeaderSlots + parameters.size(); }
  Slot variables_end() const { return kHeaderSlots + variables.size(); }
  Offset offset_of(const Instruction* instruction) const { return instruction - code.data(); }

  // The regions inside it must have been added.
  void add_region(const Region& region);
  // The innermost region that contains the offset, or null.
  const Region* region_at(Offset offset) const;
  const Region* region_around(const Region& region) const {
    return region.outer < regions.size() ? &regions[region.outer] : nullptr;
  }
};

// A class as written. The interpreter links it to its parent when the declaration runs.
struct ClassDeclaration {
  struct TraitRule {
    std::string trait;  // may be empty in an alias
    std::string method;
    std::vector<std::string> instead_of;
    std::string alias;
    std::optional<runtime::Visibility> visibility;
    bool is_final = false;
  };

  std::string name;
  runtime::Class::Kind kind = runtime::Class::Kind::Class;
  bool is_abstract = false;
  bool is_final = false;
  bool is_top_level = false;
  std::uint32_t line = 0;

  std::string parent;
  std::vector<std::string> interfaces;
  std::vector<std::string> traits;
  std::vector<TraitRule> trait_rules;
  std::vector<runtime::Property> properties;
  std::vector<runtime::ClassConstant> constants;
  std::vector<const Function*> methods;

  bool is_anonymous() const { return name.find('\0') != std::string::npos; }
  std::string_view display_name() const { return name.c_str(); }
};

struct CompileDiagnostic {
  runtime::Level level;
  std::string message;
  std::uint32_t line;
};

// Holds values, so it must end before the heap that it was compiled on.
struct Program {
  std::string path;
  bool strict_types = false;
  bool declares_get = false;  // some class has __get
  std::vector<runtime::Value> constants;
  std::deque<Function> functions;  // the script itself comes first
  runtime::NameMap<const Function*> top_level_functions;
  std::deque<ClassDeclaration> classes;
  std::vector<CompileDiagnostic> diagnostics;  // printed before anything runs

  const Function& script() const { return functions.front(); }
  const runtime::Value& constant(Operand operand) const { return constants[operand.index()]; }
  void diagnose(runtime::Level level, std::string message, std::uint32_t line) {
    diagnostics.push_back({level, std::move(message), line});
  }
  Operand add_constant(runtime::Value value) {
    constants.push_back(std::move(value));
    return {Operand::Kind::Constant, static_cast<std::uint32_t>(constants.size() - 1)};
  }
};

}  // namespace offtrace::bytecode
