#include "harness/subject.h"

#include <fmt/core.h>

#include "support/hash.h"

namespace offtrace::harness {

Subject Subject::with_script(std::string text) const {
  return {std::move(text), ini, files, arguments, input, environment, requests};
}

bool Subject::is_lone_script() const {
  return files.empty() && arguments.empty() && input.empty() && environment.empty() &&
         requests == 1;
}

std::uint64_t Subject::hash(std::uint64_t seed) const {
  std::uint64_t hash = support::stable_hash(script, seed);
  const auto add = [&](const std::string& text) { hash = support::stable_hash(text, hash); };
  for (const auto& [name, value] : ini) add(fmt::format("{}={}", name, value));
  for (const auto& [name, text] : files) add(fmt::format("file {}={}", name, text));
  for (const std::string& argument : arguments) add("argument " + argument);
  if (!input.empty()) add("input " + input);
  for (const auto& [name, value] : environment) add(fmt::format("variable {}={}", name, value));
  if (requests != 1) add(fmt::format("requests {}", requests));
  return hash;
}

}  // namespace offtrace::harness
