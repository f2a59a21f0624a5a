// var_dump, print_r and var_export.
#include "engine/runtime/conversions.h"
#include "engine/runtime/heap.h"
#include "engine/runtime/library/table.h"
#include "engine/runtime/library/text_builder.h"
#include "engine/runtime/library/walk.h"
#include "engine/runtime/numbers.h"

namespace offtrace::runtime::library {
namespace {

class Dumper {
 public:
  explicit Dumper(Context& context) : context_(context), out_(context) {}

  void var_dump(const Value& value, std::size_t indent, bool joined);
  void print_r(const Value& value, std::size_t indent);
  void var_export(const Value& value, std::size_t indent);
  TextBuilder& out() { return out_; }

 private:
  std::vector<Member> shown_members(const Value& container);
  void dump_container(const Value& value, std::size_t indent);
  void export_container(const Value& value, std::size_t indent);
  void write_property_name(std::string_view key, std::string_view quote);
  void export_string(std::string_view text);
  TextBuilder& spaces(std::size_t count) { return out_.repeat(' ', count); }

  Context& context_;
  TextBuilder out_;
  Path path_;
};

std::vector<Member> Dumper::shown_members(const Value& container) {
  if (container.is(Type::Object)) {
    const Class& cls = *container.as_object()->cls;
    if (cls.is_closure) {
      return members_of(context_, context_.describe_closure(*container.as_object()));
    }
    if (const Callable* method = cls.find_method("__debugInfo")) {
      const Value shown = context_.call_method(container, *method, {});
      if (!shown.deref().is(Type::Array)) refuse("a __debugInfo() that returns no array");
      return members_of(context_, shown.deref());
    }
  }
  return members_of(context_, container);
}

void Dumper::write_property_name(std::string_view key, std::string_view quote) {
  const PropertyName property = unmangle(key);
  out_ << quote << property.name << quote;
  if (property.owner == "*") {
    out_ << ":protected";
  } else if (!property.owner.empty()) {
    out_ << ':' << quote << property.owner << quote << ":private";
  }
}

void Dumper::var_dump(const Value& value, std::size_t indent, bool joined) {
  spaces(indent);
  if (path_.contains(value)) {
    (out_ << "*RECURSION*\n").flush();
    return;
  }
  if (joined) out_ << '&';
  switch (value.type()) {
    case Type::Bool: out_ << "bool(" << value_name(value) << ')'; break;
    case Type::Int: out_ << "int(" << std::to_string(value.as_int()) << ')'; break;
    case Type::Float: out_ << "float(" << format_float(value.as_float()) << ')'; break;
    case Type::String:
      out_ << "string(" << std::to_string(value.text().size()) << ") \"" << value.text() << '"';
      break;
    case Type::Array:
    case Type::Object: dump_container(value, indent); break;
    default: out_ << "NULL";
  }
  (out_ << '\n').flush();
}

void Dumper::dump_container(const Value& value, std::size_t indent) {
  const Path::Step step(context_, path_, value);
  const std::vector<Member> members = shown_members(value);
  const auto count = std::count_if(members.begin(), members.end(),
                                   [](const Member& member) { return member.value.is_defined(); });
  if (value.is(Type::Array)) {
    out_ << "array";
  } else {
    out_ << fmt::format("object({})#{} ", type_name(value),
                        Heap::current().number_to_show(*value.as_object()));
  }
  out_ << '(' << std::to_string(count) << ") {\n";
  for (const Member& member : members) {
    spaces(indent + 2) << '[';
    if (member.key.is(Type::Int)) {
      out_ << std::to_string(member.key.as_int());
    } else if (value.is(Type::Array)) {
      out_ << '"' << member.key.text() << '"';
    } else {
      write_property_name(member.key.text(), "\"");
    }
    (out_ << "]=>\n").flush();
    if (member.value.is_defined()) {
      var_dump(member.value, indent + 2, member.joined);
    } else {
      spaces(indent + 2) << "uninitialized(" << member.property->type.to_string() << ")\n";
    }
  }
  spaces(indent) << '}';
}

void Dumper::print_r(const Value& value, std::size_t indent) {
  if (value.type() < Type::Array) {
    out_ << to_string(context_, value).text();
    return;
  }
  if (value.is(Type::Array)) {
    out_ << "Array\n";
  } else {
    out_ << type_name(value) << " Object\n";
  }
  if (path_.contains(value)) {
    out_ << " *RECURSION*";
    return;
  }
  const Path::Step step(context_, path_, value);
  spaces(indent) << "(\n";
  for (const Member& member : shown_members(value)) {
    if (!member.value.is_defined()) continue;
    spaces(indent + 4) << '[';
    if (value.is(Type::Object) && member.key.is(Type::String)) {
      write_property_name(member.key.text(), "");
    } else {
      out_ << to_string(context_, member.key).text();
    }
    out_ << "] => ";
    print_r(member.value, indent + 8);
    out_ << '\n';
  }
  spaces(indent) << ")\n";
}

void Dumper::export_string(std::string_view text) {
  out_ << '\'';
  for (const char byte : text) {
    if (byte == '\'' || byte == '\\') out_ << '\\';
    if (byte == '\0') {
      out_ << R"(' . "\0" . ')";
    } else {
      out_ << byte;
    }
  }
  out_ << '\'';
}

void Dumper::var_export(const Value& value, std::size_t indent) {
  switch (value.type()) {
    case Type::Int:
      // The least int has no literal.
      out_ << (value.as_int() == INT64_MIN ? "-9223372036854775807-1" : brief(value));
      break;
    case Type::Float: out_ << with_fraction(format_float(value.as_float())); break;
    case Type::String: export_string(value.text()); break;
    case Type::Array:
    case Type::Object: export_container(value, indent); break;
    default: out_ << brief(value);
  }
}

void Dumper::export_container(const Value& value, std::size_t indent) {
  if (path_.contains(value)) {
    out_ << "NULL";
    context_.warn("var_export does not handle circular references");
    return;
  }
  const Path::Step step(context_, path_, value);
  if (indent > 0) (out_ << '\n').repeat(' ', indent);
  const bool is_array = value.is(Type::Array);
  const bool has_class = !is_array && type_name(value) != "stdClass";
  if (has_class) {
    out_ << '\\' << value.as_object()->cls->name << "::__set_state(array(\n";
  } else {
    out_ << (is_array ? "array (\n" : "(object) array(\n");
  }
  for (const Member& member : members_of(context_, value)) {
    if (!member.value.is_defined()) continue;
    spaces(indent + (is_array ? 2 : 3));
    if (member.key.is(Type::Int)) {
      out_ << brief(member.key);
    } else {
      export_string(is_array ? member.key.text() : unmangle(member.key.text()).name);
    }
    out_ << " => ";
    var_export(member.value, indent + 2);
    out_ << ",\n";
  }
  spaces(indent) << (has_class ? "))" : ")");
}

Value var_dump(const BuiltinCall& call) {
  for (const Value& value : call.arguments) Dumper(call.context).var_dump(value, 0, false);
  return Value::null();
}

Value print_r(const BuiltinCall& call) {
  Dumper dumper(call.context);
  dumper.print_r(call[0], 0);
  if (call.flag(1)) return dumper.out().value();
  dumper.out().flush();
  return Value::boolean(true);
}

Value var_export(const BuiltinCall& call) {
  Dumper dumper(call.context);
  dumper.var_export(call[0], 0);
  if (call.flag(1)) return dumper.out().value();
  dumper.out().flush();
  return Value::null();
}

constexpr Row kDumpRows[] = {
    {"var_dump(mixed $value, mixed ...$values)", var_dump},
    {"print_r(mixed $value, bool $return = false)", print_r},
    {"var_export(mixed $value, bool $return = false)", var_export},
};

}  // namespace

Table dump_functions() {
  return kDumpRows;
}

}  // namespace offtrace::runtime::library
