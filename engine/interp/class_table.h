// The classes of one run: declaring them, and working out their constants and initial values.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "engine/interp/frame.h"

namespace offtrace::interp {

class Machine;

class ClassTable {
 public:
  explicit ClassTable(Machine& machine) : machine_(machine) {}

  // Null if there is none. The first refuses a class that only real PHP has.
  const Class* find(std::string_view name);
  const Class* find_if_supported(std::string_view name);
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

 private:
  const Value& force(runtime::LazyValue& lazy, const Class& owner);

  Machine& machine_;
  runtime::NameMap<std::unique_ptr<Class>> classes_;
  const Class* closure_class_ = nullptr;
  std::map<const bytecode::ClassDeclaration*, const Class*> declared_;
  std::deque<Function> copies_;
  std::map<std::pair<const Function*, const Class*>, const Function*> scoped_;
};

// linker.cpp. Builds the class from its parent, traits, own members and interfaces.
std::unique_ptr<Class> link_class(Machine& machine, const bytecode::ClassDeclaration& declaration);

}  // namespace offtrace::interp
