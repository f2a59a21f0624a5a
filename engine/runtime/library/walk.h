// What the builtins that walk nested arrays and objects have in common.
#pragma once

#include <algorithm>
#include <vector>

#include "engine/runtime/context.h"

namespace offtrace::runtime::library {

// An entry or a property, held so that PHP code that runs during the walk cannot free it.
struct Member {
  Value key;    // a property's is mangled
  Value value;  // never a reference; Undefined for a typed property that has no value yet
  bool joined = false;
  const Property* property = nullptr;
};

// Of an array or an object.
std::vector<Member> members_of(Context& context, const Value& container);

// The arrays and objects that a walk is inside. Meeting one of them again is a cycle.
class Path {
 public:
  bool contains(const Value& value) const {
    return value.is_counted() && std::find(containers_.begin(), containers_.end(),
                                           value.as_counted()) != containers_.end();
  }
  std::size_t depth() const { return containers_.size(); }

  class Step {
   public:
    Step(Context& context, Path& path, const Value& container) : nesting_(context), path_(path) {
      context.charge_steps(1);
      path.containers_.push_back(container.as_counted());
    }
    ~Step() { path_.containers_.pop_back(); }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;

   private:
    Context::Nesting nesting_;
    Path& path_;
  };

 private:
  std::vector<const Counted*> containers_;
};

}  // namespace offtrace::runtime::library
