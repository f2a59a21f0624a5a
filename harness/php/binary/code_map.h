// The compiler's blocks and conditional branches in a php binary and its opcache.so, and the
// patches that watch them or hold them one way. Only a forked child's own copy of the code is ever
// patched.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "harness/model/instrumentation.h"
#include "harness/php/binary/elf_file.h"
#include "harness/php/binary/processors/processor.h"
#include "harness/php/binary/source_map.h"

namespace offtrace::harness::php {

class CodeMap {
 public:
  // `extension` is empty if opcache is built in. Throws support::Error.
  CodeMap(const std::filesystem::path& binary, const std::filesystem::path& extension);

  // A hash of the code.
  const std::string& id() const { return id_; }

  // The compiler's blocks, and a breakpoint for each.
  const std::vector<Piece>& pieces() const { return pieces_; }
  const Patches& block_breakpoints() const { return block_breakpoints_; }
  std::vector<SourceLine> lines_of_blocks() const;
  // Such as "ASSIGN_OP".
  bool has_opcode(std::string_view name) const;

  Edges edges() const;
  // On the branch of each edge, and on the place that the edge leads to.
  Patches breakpoints_on(std::span<const Edge> edges) const;
  // Those of `among` of which both ends were reached, in order. A few of them were not taken, since
  // their far end was reached by another way.
  Edges edges_between(const Patches& reached, std::span<const Edge> among) const;

  // Sends each edge's branch the other way, always. Of two opposite edges, the first counts.
  Patches blocking(std::span<const Edge> edges) const;

  CodePlace locate(Edge edge) const;
  // "ir_folding:41/599+" is the jump of the 42nd of the 599 branches in that function, and "-" the
  // other way. Unlike a line's number, that outlasts edits elsewhere, and needs only symbols.
  std::string name_of(Edge edge) const;
  std::optional<Edge> edge_named(std::string_view name) const;
  // The first of the neighbouring branches that lead to the same place.
  Edge first_of_condition(Edge edge) const;
  const std::vector<protocol::Address>& branches_in_function_of(Edge edge) const;

  // These check how well the compiler was found. There is a breakpoint at the start of each
  // function that is the compiler's, or that has no name to say otherwise.
  bool is_stripped() const;
  Patches entry_breakpoints() const;
  // Of the code in those that only the first of two runs reached, the share that was found.
  double share_known(const Patches& with_jit, const Patches& without) const;

 private:
  struct Module {
    std::string name;
    protocol::Address base = 0;
    ElfFile symbols;
    std::vector<std::uint64_t> compiler;  // its functions, in order
    std::unique_ptr<SourceMap> sources;
  };

  const Branch* branch_at(protocol::Address address) const;
  void add_module(const std::filesystem::path& path, protocol::Address base);
  void add_function(const Module& module, std::uint64_t start);
  const Module& module_at(protocol::Address address) const;
  static std::string function_with(const Module& module, std::uint64_t address);
  std::string function_of(Edge edge) const;

  const Processor* processor_ = nullptr;
  std::string id_;
  std::vector<Module> modules_;
  std::vector<Branch> branches_;  // by address
  // Copies of a function share its name.
  std::map<std::string, std::vector<protocol::Address>, std::less<>> branches_of_function_;
  std::vector<Piece> pieces_;
  Patches block_breakpoints_;
};

}  // namespace offtrace::harness::php
