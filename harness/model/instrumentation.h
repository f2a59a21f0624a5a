// The machine code of a target's own compiler: to watch it, and to hold its branches one way.
//
// That lets a campaign see what it has not tested, and triage ask what a developer would: which
// `if` in the compiler has to go the other way?
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/configuration.h"
#include "harness/model/outcome.h"
#include "harness/model/subject.h"

namespace offtrace::harness {

// One way out of a branch: its address times two, plus one if it jumps. It has a meaning in one
// build only.
using Edge = std::uint32_t;
using Edges = std::vector<Edge>;

constexpr Edge edge_at(std::uint32_t branch, bool jumps) {
  return 2 * branch + (jumps ? 1 : 0);
}
constexpr std::uint32_t branch_of(Edge edge) {
  return edge / 2;
}
constexpr bool is_jump(Edge edge) {
  return edge % 2 == 1;
}

// The other way out of the same branch.
constexpr Edge opposite_of(Edge edge) {
  return edge ^ 1;
}

// A run of consecutive blocks. A C compiler may have cut one function into several.
struct Piece {
  std::string function;
  std::uint32_t blocks = 0;
};

// A place in the target's own code. Each part is empty unless the build tells it.
struct CodePlace {
  std::string function;
  std::string address;  // "php+0x4e11c2"
  std::string file;     // from the root of its sources
  std::uint32_t line = 0;
  std::string source;  // the lines around it, with their numbers

  friend bool operator==(const CodePlace&, const CodePlace&) = default;
};

struct SourceLine {
  std::string file;  // as a CodePlace has it
  std::uint32_t line = 0;
};

// Its runs are experiments on the compiler: they say nothing about the real
// target. It belongs to a Target, and serves the same thread.
class Instrumentation {
 public:
  // Names the code that the edges are in.
  virtual std::string code_id() const = 0;
  virtual CodePlace locate(Edge edge) const = 0;
  // A name that other builds have too, unless the edge's function has changed.
  virtual std::string name_of(Edge edge) const = 0;
  virtual std::optional<Edge> edge_named(std::string_view name) const = 0;
  // `if (a || b)` has two edges into its body. Gives the first of such a run, or the edge itself.
  virtual Edge first_of_condition(Edge edge) const { return edge; }
  virtual std::size_t branches_in_function_of(Edge /*edge*/) const { return 1; }

  // The optimizer and the JITs, in the order of their blocks' numbers. See RunOptions::blocks.
  virtual std::span<const Piece> pieces() const { return {}; }
  // Where each of those blocks starts. Without debug information, each is empty.
  virtual std::vector<SourceLine> lines_of_blocks() const { return {}; }
  // Of the code that runs only with the JIT on, the share that is among those. Costs four watches.
  virtual double share_seen() { return 1; }
  virtual bool has_names() const { return true; }
  virtual bool has_opcode(std::string_view /*name*/) const { return false; }

  virtual Edges edges() const = 0;  // sorted
  // Those of `among`, which is sorted, that a run takes, in order. Each that it does take costs a
  // signal, so to watch them all costs as much as some thirty runs.
  virtual Edges watch(std::span<const Edge> among, const Subject& subject,
                      const Configuration& configuration, const Limits& limits) = 0;
  // A run in which the branch of each of `blocked` always goes the other way.
  virtual Outcome run_without(std::span<const Edge> blocked, const Subject& subject,
                              const Configuration& configuration, const Limits& limits) = 0;

 protected:
  ~Instrumentation() = default;
};

}  // namespace offtrace::harness
