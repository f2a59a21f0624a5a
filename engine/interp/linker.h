// Builds a class from its declaration, and holds it to the rules of inheritance.
#pragma once

#include <memory>

#include "engine/interp/frame.h"

namespace offtrace::interp {

class Machine;

// linker.cpp. Gives null if `may_wait` and a check needs a class that is not declared yet.
std::unique_ptr<Class> link_class(Machine& machine, const bytecode::ClassDeclaration& declaration,
                                  bool may_wait);
// "class", "interface" or "trait".
std::string_view noun_for(Class::Kind kind);

// A method, and one that it has to be able to stand in for.
struct Override {
  const Callable* method;
  const Callable* overridden;
  bool is_of_trait = false;  // an abstract method of a trait says nothing about visibility
};

// traits.cpp. Copies the members of the traits into the class, which has its own already.
void use_traits(Machine& machine, const bytecode::ClassDeclaration& declaration, Class& cls,
                std::span<const Class* const> traits);
// Their abstract methods come later. Gives those that the class has a method for.
std::vector<Override> use_abstract_methods(Machine& machine,
                                           const bytecode::ClassDeclaration& declaration,
                                           Class& cls, std::span<const Class* const> traits);

// signatures.cpp
struct Compatibility {
  enum class Answer : std::uint8_t { Yes, Unknown, No };  // from best to worst
  Answer answer = Answer::Yes;
  std::string missing_class;  // why it is unknown
  bool only_result_differs = false;
};
// `linking` is the class that is being built, which cannot be found by its name yet.
Compatibility compare_signatures(Machine& machine, const Class& linking, const Override& pair);
Compatibility compare_property_types(Machine& machine, const Class& linking, const Property& left,
                                     const Property& right);
std::string describe_signature(const Callable& method, const Class* self);

}  // namespace offtrace::interp
