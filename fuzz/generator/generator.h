// Writes random PHP programs that are valid, deterministic, get hot and end.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/syntax/ast.h"
#include "fuzz/generator/profile.h"

namespace offtrace::fuzz {

struct Ingredients {
  FeatureSet features;             // the ones it was allowed
  std::vector<std::size_t> forms;  // of the wild grammar, that it has
};

struct Program : Ingredients {
  syntax::Node tree;
};

// The same seed and profile give the same program on every machine.
Program generate(std::uint64_t seed, const Profile& profile);

// A profile whose programs have the model's features, and most of its forms in other places.
Profile leaning_toward(const Ingredients& model, Profile profile);

// A statement or a few, to insert where `readable` and `writable` are variables in scope. Their
// types are guessed from their names, and the result declares nothing that it does not set.
std::vector<syntax::Node> generate_statements(std::uint64_t seed,
                                              const std::vector<std::string>& readable,
                                              const std::vector<std::string>& writable);

struct WildCode {
  std::vector<syntax::Node> code;          // statements, or one expression
  std::vector<syntax::Node> declarations;  // that it needs, and the program lacks
};

// The same from the wild grammar, for a place in `program` where wild code has variables.
std::optional<WildCode> generate_wild_code(std::uint64_t seed, const Profile& profile,
                                           const syntax::Node& program,
                                           const std::vector<std::string>& writable, bool is_value);

// Wild statements for any other place. They work on the variable `given`, and print the results.
WildCode generate_wild_piece(std::uint64_t seed, const Profile& profile,
                             const syntax::Node& program, const std::string& given);

// Thresholds and stress options for the built-in engine, as the text of a File node.
std::string generate_settings(std::uint64_t seed);

}  // namespace offtrace::fuzz
