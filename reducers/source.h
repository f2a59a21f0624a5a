// One of the files that an application loads, with the functions in it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/syntax/top_level.h"
#include "harness/model/subject.h"
#include "reducers/outline.h"
#include "reducers/rewrite.h"

namespace offtrace::reducers {

using syntax::is_heading;
using syntax::runs_code;

// The text of each file that could be read, by its real path.
using Texts = std::map<std::string, std::string>;
Texts read_sources(const harness::Subject& subject, const std::vector<std::string>& paths);

// A function, a method, or a property with hooks.
struct Routine {
  std::string name;  // "Shop\Cart::total"
  const Site* site;
  const Site* owner;  // its class, or null
};

class Source {
 public:
  // It is empty unless it parses. Comments matter to a program that reads annotations, and a tree
  // with them can be printed but not reduced.
  enum class Comments : std::uint8_t { Dropped, Kept };
  // An edit that is made at once, so that all later ones build on it.
  using Preparation = std::function<void(const Outline&, Rewrite&)>;
  explicit Source(std::string_view text, Comments comments = Comments::Dropped,
                  const Preparation& prepare = {});

  bool parses() const { return parses_; }
  const Outline& outline() const { return *outline_; }
  // The outermost, with bodies.
  const std::vector<Routine>& routines() const { return routines_; }
  // Of the classes that it declares, in full.
  const std::vector<std::string>& class_names() const { return class_names_; }

  std::string edited(const Edit& edit) const;

 private:
  Node tree_{.kind = Kind::File};
  bool parses_ = false;
  std::optional<Outline> outline_;
  std::vector<Routine> routines_;
  std::vector<std::string> class_names_;
};

// With the attributes that stand before it.
const Site& with_attributes(const Site& declaration);

// The statements of a piece of code that has no opening tag.
Nodes statements_of(std::string_view code);

}  // namespace offtrace::reducers
