// Finding functions and constants by name, and defining constants.
#include "engine/interp/machine.h"
#include "engine/runtime/library/library.h"

namespace offtrace::interp {
namespace {

// Case matters in a constant's own name, but not in its namespace.
std::string constant_key(std::string_view name) {
  const std::string_view own = runtime::unqualified(name);
  return runtime::lowercase(name.substr(0, name.size() - own.size())).append(own);
}

}  // namespace

const Callable* Machine::find_function(std::string_view name) {
  name = runtime::without_root(name);
  if (const auto found = functions_.find(name); found != functions_.end()) return found->second;
  const Callable* builtin = runtime::find_builtin(name);
  if (builtin == nullptr && runtime::php_has_function(name)) {
    runtime::refuse(fmt::format("the function {}()", name));
  }
  return builtin;
}

const Value* Machine::find_constant(std::string_view name) {
  name = runtime::without_root(name);
  if (const std::size_t split = name.rfind("::"); split != std::string_view::npos) {
    return find_class_constant(name.substr(0, split), name.substr(split + 2));
  }
  if (const auto found = constants_.find(constant_key(name)); found != constants_.end()) {
    return &found->second;
  }
  if (Value builtin = runtime::builtin_constant(name); builtin.is_defined()) {
    return &(constants_[std::string(name)] = std::move(builtin));
  }
  if (runtime::php_has_constant(name)) runtime::refuse(fmt::format("the constant {}", name));
  return nullptr;
}

const Value* Machine::find_class_constant(std::string_view class_name, std::string_view name) {
  const Class* cls = classes_.find_relative(class_name, caller());
  if (cls == nullptr || cls->kind == Class::Kind::Trait) return nullptr;
  const auto found = cls->constants.find(name);
  if (found == cls->constants.end() ||
      !is_accessible(found->second->visibility, found->second->owner, caller().scope)) {
    return nullptr;
  }
  return &classes_.constant(*cls, name, caller().scope);
}

Value Machine::read_constant(const Instruction& instruction) {
  const std::string_view name = slot(instruction.a).text();
  const void*& found = instruction.cache.value;
  if (found == nullptr) found = find_constant(name);
  if (found == nullptr && instruction.extra != 0) found = find_constant(runtime::unqualified(name));
  if (found == nullptr) error("Undefined constant \"{}\"", name);
  return *static_cast<const Value*>(found);
}

bool Machine::define_constant(std::string_view name, Value value) {
  if (runtime::php_has_constant(name) || name == "__COMPILER_HALT_OFFSET__" ||
      find_constant(name) != nullptr) {
    warn("Constant {} already defined, this will be an error in PHP 9", constant_key(name));
    return false;
  }
  constants_.emplace(constant_key(name), std::move(value));
  return true;
}

}  // namespace offtrace::interp
