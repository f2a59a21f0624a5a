// Chooses what to try next, and makes it.
//
// Each source has a fixed share. To move effort toward what reaches new code finds planted mistakes
// no sooner, and neither do mutants of such programs.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/generator/generator.h"
#include "harness/model/subject.h"
#include "triage/explain/finding.h"

namespace offtrace::fuzz {

// A program's place in a campaign.
struct Turn {
  std::uint64_t seed = 0;      // of the program
  std::uint64_t stream = 0;    // names random numbers that no other seed or shard has
  std::uint64_t number = 0;    // counts the turns of this seed and shard
  std::uint64_t campaign = 0;  // the seed that all shards share
  std::uint64_t position = 0;  // counts the turns of them all
};

struct NamedProgram {
  std::string name;
  harness::Subject subject;
};

enum class Source : std::uint8_t {
  Generator,
  Sweep,    // a batch of small functions
  Seed,     // made hot, and perhaps fused with another and mutated
  Mutator,  // a mutant of a program that the user has put into the corpus
  Corpus,   // one of its programs as it is, for a build that it is new to
};

// Cheap to make under a lock. The work is in carry_out().
struct Plan {
  Source source = Source::Generator;
  std::uint64_t seed = 0;
  Profile profile;
  bool is_probed = false;  // for what the compiler infers, in the place of a run under the JIT
  std::shared_ptr<const NamedProgram> parent;
  std::shared_ptr<const NamedProgram> donor;
  std::shared_ptr<const Ingredients> model;  // of which the generator is to make a sibling
  // Of a batch: see swept_function().
  int operators = 0;
  std::uint64_t first_number = 0;
  std::uint64_t programs = 1;
};

struct Candidate {
  harness::Subject subject;
  triage::Origin origin;
  Source source = Source::Generator;
  std::optional<Program> fresh;        // as the generator made it
  std::vector<std::string> functions;  // of a batch

  std::size_t programs() const { return functions.empty() ? 1 : functions.size(); }
};

// Falls back on the generator if the parent cannot be used.
Candidate carry_out(const Plan& plan);

class Planner {
 public:
  Planner(Profile profile, const std::vector<NamedProgram>& seeds,
          const std::vector<NamedProgram>& donors);

  Plan plan(const Turn& turn);

  void add_parent(harness::Subject subject);
  void try_again(harness::Subject subject);

 private:
  using Parent = std::shared_ptr<const NamedProgram>;

  Profile profile_;
  std::vector<Parent> seeds_;
  std::vector<Parent> donors_;  // the seeds too
  std::vector<Parent> parents_;
  std::deque<Parent> owed_;  // as Source::Corpus
  std::size_t next_seed_ = 0;
};

}  // namespace offtrace::fuzz
