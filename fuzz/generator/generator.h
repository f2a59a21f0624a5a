// Writes random PHP programs that are valid, deterministic, get hot and end.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/syntax/ast.h"
#include "fuzz/generator/profile.h"

namespace offtrace::fuzz {

struct Program {
  syntax::Node tree;
  FeatureSet features;  // the ones it was allowed
};

// The same seed and profile give the same program on every machine.
Program generate(std::uint64_t seed, const Profile& profile);

// A statement or a few, to insert where `readable` and `writable` are variables in scope. Their
// types are guessed from their names, and the result declares nothing that it does not set.
std::vector<syntax::Node> generate_statements(std::uint64_t seed,
                                              const std::vector<std::string>& readable,
                                              const std::vector<std::string>& writable);

// Thresholds and stress options for the built-in engine, as the text of a File node.
std::string generate_settings(std::uint64_t seed);

}  // namespace offtrace::fuzz
