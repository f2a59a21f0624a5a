// Classes and their instances.
#pragma once

#include <array>
#include <list>
#include <span>
#include <string>
#include <vector>

#include "engine/runtime/array.h"
#include "engine/runtime/callable.h"
#include "engine/runtime/names.h"

namespace offtrace::runtime {

// A value that a class works out on first use: a constant, or a property's initial value.
struct LazyValue {
  Value value;
  const Callable* initializer = nullptr;  // null once it has run, or if there is none
  bool running = false;
};

struct Property {
  std::string name;
  const Class* owner = nullptr;  // the class that declares it
  const Class* root = nullptr;   // the first ancestor that does, which decides protected access
  Visibility visibility = Visibility::Public;
  bool is_static = false;
  bool is_final = false;
  TypeHint type;
  std::uint32_t slot = 0;                      // in an instance
  mutable LazyValue initial;                   // a static property lives here
  mutable const Class* last_fitted = nullptr;  // a class whose instances are known to suit the type
};

struct ClassConstant {
  std::string name;
  const Class* owner = nullptr;
  Visibility visibility = Visibility::Public;
  bool is_final = false;
  mutable LazyValue lazy;
};

// clang-format off
#define OFFTRACE_MAGIC_METHODS(X)                                                          \
  X(Construct, "__construct") X(Get, "__get") X(Set, "__set") X(Isset, "__isset")          \
  X(Unset, "__unset") X(Call, "__call") X(CallStatic, "__callStatic") X(Clone, "__clone")  \
  X(ToString, "__toString") X(Invoke, "__invoke")
// clang-format on

#define ROW(enumerator, name) enumerator,
enum class Magic : std::uint8_t { OFFTRACE_MAGIC_METHODS(ROW) };
#undef ROW
#define ROW(enumerator, name) std::string_view(name),
inline constexpr std::array kMagicNames = {OFFTRACE_MAGIC_METHODS(ROW)};
#undef ROW

struct Class {
  enum class Kind : std::uint8_t { Class, Interface, Trait };

  std::string name;
  Kind kind = Kind::Class;
  std::uint32_t line = 0;
  bool is_abstract = false;
  bool is_final = false;
  bool is_builtin = false;
  bool is_closure = false;
  bool is_throwable = false;
  bool allows_dynamic_properties = false;
  const Class* parent = nullptr;
  std::vector<const Class*> interfaces;  // inherited ones too

  // These hold inherited members too. A parent's private property is among the slots even when a
  // property of the same name hides it.
  std::vector<const Property*> slots;
  ExactMap<const Property*> properties;
  ExactMap<const ClassConstant*> constants;
  NameMap<const Callable*> methods;
  std::array<const Callable*, kMagicNames.size()> magic_methods{};

  std::list<Property> own_properties;
  std::list<ClassConstant> own_constants;
  std::list<Callable> own_builtins;
  std::vector<const Callable*> added_methods;  // in PHP's order; some may be inherited or replaced
  mutable bool initialized = false;            // every property has its initial value

  // Starts this class as a copy of `base`. Call it before adding members.
  void inherit(const Class& base);
  void add_interface(const Class& interface);
  // Each of these overrides an inherited member of the same name.
  const Property& add_property(Property property);
  const ClassConstant& add_constant(ClassConstant constant);
  void add_method(std::string_view method_name, const Callable& method);

  bool is_a(const Class& other) const;
  bool is_a(std::string_view other_name) const;
  const Property* find_property(std::string_view property_name) const;
  const Callable* find_method(std::string_view method_name) const;
  const Callable* magic(Magic which) const { return magic_methods[static_cast<int>(which)]; }
  // An anonymous class's name goes on after a zero byte, where messages stop.
  std::string_view display_name() const {
    return std::string_view(name).substr(0, name.find('\0'));
  }
};

// Whether code in `scope` (null outside any class) may use a member that `owner` declares.
bool is_accessible(Visibility visibility, const Class* owner, const Class* scope);

// The declared properties follow this header, each Undefined while it has no value. A closure has
// no properties, and keeps its function and variables there instead.
struct Object : Counted {
  std::uint32_t id = 0;  // 0 if the heap does not list it
  const Class* cls = nullptr;
  Value dynamic_properties;  // Undefined, or an array whose keys are all strings
  std::uint32_t slot_count = 0;

  // The class must be initialized.
  static Value instantiate(const Class& cls);
  static Value allocate(const Class& cls, std::uint32_t slot_count);
  Value clone() const;
  void release_members();
  void destroy();

  std::span<Value> slots() const {
    return {reinterpret_cast<Value*>(const_cast<Object*>(this) + 1), slot_count};
  }

  struct Field {
    Value name;
    Value& value;              // may be a reference; Undefined if the property has no value
    const Property* property;  // null for a dynamic one
  };
  // Every property, in the order that PHP lists them.
  std::vector<Field> fields() const;
  // Whether code in `scope` reaches this very field by its name.
  bool shows(const Field& field, const Class* scope) const;
};

// The slots of a closure. What it captured comes after them, then its static variables.
enum ClosureSlot : std::uint32_t { kClosureFunction, kClosureContext, kClosureVariables };

}  // namespace offtrace::runtime
