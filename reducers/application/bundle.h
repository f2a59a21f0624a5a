// A copy of an application's sources that runs away from their tree.
//
// It is a subject whose other files lie beside its script, as `NAME.1.inc` and so on. Each include
// goes through a function that leads from the user's paths to those.
#pragma once

#include <string>

#include "reducers/source.h"

namespace offtrace::reducers {

inline constexpr std::string_view kLocator = "offtrace_file";

// `NAME.1.inc` and so on.
std::string name_of_copy(const std::string& stem, std::size_t number);

class Bundler {
 public:
  // `application` has a place. `stem` is the NAME above.
  Bundler(const harness::Subject& application, const Texts& sources, const std::string& stem);

  const Texts& sources() const { return sources_; }

  // One that does all that the application does.
  harness::Subject whole() const;

  // The application itself, where it lies, with copies that stand in for its sources.
  harness::Subject in_place() const;

  // One that runs `code` instead, with other texts for the sources.
  harness::Subject with(std::string_view code, const Texts& texts) const;

  // An expression that loads the copy of this source.
  static std::string loading(const std::string& path);

 private:
  std::string routing() const;
  void free_from_place(const std::string& path, const Outline& outline, Rewrite& rewrite) const;

  const harness::Subject& application_;
  const Texts& sources_;
  std::map<std::string, std::string> names_;  // by path
};

}  // namespace offtrace::reducers
