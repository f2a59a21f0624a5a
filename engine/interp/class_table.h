// The classes of one run: declaring them, and working out their constants and initial values.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>

#include "engine/interp/frame.h"
#include "engine/runtime/context.h"

namespace offtrace::interp {

class Machine;

class ClassTable {
 public:
  explicit ClassTable(Machine& machine) : machine_(machine) {}

  // Null if there is none. The first refuses a class that only real PHP has.
  const Class* find(std::string_view name);
  const Class* find_if_supported(std::string_view name);
  // Like find(), but self, parent and static mean what they do to `caller`.
  const Class* find_relative(std::string_view name, const runtime::Context::Caller& caller);
  static bool is_relative(std::string_view name);
  const Class& closure_class();

  // Declares the top-level classes that PHP binds while it compiles the file.
  void declare_early();
  const Class& declare(const bytecode::ClassDeclaration& declaration);

  // Gives every property of the class its initial value.
  void initialize(const Class& cls);
  const Value& constant(const Class& cls, std::string_view name, const Class* scope);

  // Code is tied to its class, so that `self` and visibility are the same on every run of an
  // instruction. These give the copy of `function` for `scope`: a shared one, and a new one.
  const Function& in_scope(const Function& function, const Class* scope);
  Function& copy_for(const Function& function, const Class* scope);

  // Visits the constants, initial values and static variables that the classes hold.
  void for_each_value(const std::function<void(const Value&)>& visit) const;

 private:
  const Class* link(const bytecode::ClassDeclaration& declaration, bool may_wait);
  const Value& force(runtime::LazyValue& lazy, const Class& owner);

  Machine& machine_;
  runtime::NameMap<std::unique_ptr<Class>> classes_;
  const Class* closure_class_ = nullptr;
  std::map<const bytecode::ClassDeclaration*, const Class*> declared_;
  std::list<Function> copies_;
  std::map<std::pair<const Function*, const Class*>, const Function*> scoped_;
};

}  // namespace offtrace::interp
