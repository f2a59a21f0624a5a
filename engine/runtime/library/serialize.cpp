// The builtin serialize(), with its back references to objects and references.
#include <charconv>
#include <map>

#include "engine/runtime/conversions.h"
#include "engine/runtime/library/table.h"
#include "engine/runtime/library/text_builder.h"
#include "engine/runtime/numbers.h"

namespace offtrace::runtime::library {
namespace {

class Serializer {
 public:
  explicit Serializer(const BuiltinCall& call) : call_(call), out_(call.context) {}

  Value serialize(const Value& value) {
    write(value);
    return out_.value();
  }

 private:
  void write(const Value& held);
  void write_scalar(const Value& value);
  void write_number(char tag, std::int64_t number, std::string_view after);
  void write_class(const Class& cls);
  bool write_back_reference(const Value& value);

  const BuiltinCall& call_;
  TextBuilder out_;
  // Values are numbered from 1 as they are written, and an object or a reference that comes
  // again is written as its number.
  std::map<const Counted*, std::size_t> numbers_;
  std::size_t written_ = 0;
};

bool Serializer::write_back_reference(const Value& value) {
  ++written_;
  const bool is_object = value.deref().is(Type::Object);
  if (!is_object && !value.is_joined()) return false;
  const auto [entry, is_new] =
      numbers_.emplace((is_object ? value.deref() : value).as_counted(), written_);
  if (is_new) return false;
  if (value.is_joined()) --written_;
  out_ << fmt::format("{}:{};", value.is_joined() ? 'R' : 'r', entry->second);
  return true;
}

// In one piece, since generated programs spend much of their time here.
void Serializer::write_number(char tag, std::int64_t number, std::string_view after) {
  constexpr std::size_t kMostDigits = 20;
  std::array<char, 32> text = {tag, ':'};
  char* const end = std::to_chars(&text[2], &text[2 + kMostDigits], number).ptr;
  out_ << std::string_view(text.data(), end + after.copy(end, after.size()));
}

void Serializer::write_scalar(const Value& value) {
  switch (value.type()) {
    case Type::Bool: out_ << (value.as_bool() ? "b:1;" : "b:0;"); break;
    case Type::Int: write_number('i', value.as_int(), ";"); break;
    case Type::Float: out_ << "d:" << format_float(value.as_float()) << ';'; break;
    case Type::String:
      write_number('s', std::ssize(value.text()), ":\"");
      out_ << value.text() << "\";";
      break;
    default: out_ << "N;";
  }
}

void Serializer::write_class(const Class& cls) {
  if (cls.is_closure || cls.display_name() != cls.name) {
    call_.context.raise("Exception",
                        fmt::format("Serialization of '{}' is not allowed", cls.display_name()));
  }
  if (cls.find_method("__serialize") != nullptr || cls.find_method("__sleep") != nullptr) {
    call_.refuse_with("an object that has __serialize() or __sleep()");
  }
  out_ << fmt::format("O:{}:\"{}\":", cls.name.size(), cls.name);
}

// No PHP code runs during the walk, so it can read the containers in place.
void Serializer::write(const Value& held) {
  if (write_back_reference(held)) return;
  const Value& value = held.deref();
  if (value.type() < Type::Array) return write_scalar(value);
  const Context::Nesting nesting(call_.context);
  if (value.is(Type::Array)) {
    write_number('a', value.as_array()->size(), ":{");
    for (const Array::Entry entry : *value.as_array()) {
      write_scalar(entry.key.to_value());
      write(entry.value);
    }
  } else {
    write_class(*value.as_object()->cls);
    const std::vector<Object::Field> fields = value.as_object()->fields();
    const auto has_value = [](const Object::Field& field) { return field.value.is_defined(); };
    out_ << fmt::format("{}:{{", std::count_if(fields.begin(), fields.end(), has_value));
    for (const Object::Field& field : fields) {
      if (!has_value(field)) continue;
      write_scalar(mangled_name(field));
      write(field.value);
    }
  }
  out_ << '}';
}

constexpr Row kSerializeRows[] = {
    {"serialize(mixed $value)",
     [](const BuiltinCall& call) { return Serializer(call).serialize(call[0]); }},
};

}  // namespace

Table serialize_functions() {
  return kSerializeRows;
}

}  // namespace offtrace::runtime::library
