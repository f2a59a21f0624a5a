// Builds a string whose size the program controls, within the run's limits.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "engine/runtime/context.h"
#include "engine/runtime/heap.h"

namespace offtrace::runtime::library {

class TextBuilder {
 public:
  explicit TextBuilder(Context& context) : context_(context) {}

  TextBuilder& operator<<(std::string_view bytes) {
    copy_bytes(bytes, extend(bytes.size()));
    return *this;
  }
  TextBuilder& operator<<(char byte) {
    *extend(1) = byte;
    return *this;
  }
  TextBuilder& repeat(char byte, std::size_t count) {
    std::fill_n(extend(count), count, byte);
    return *this;
  }

  std::string_view view() const { return {text_.data(), text_.size()}; }
  Value value() const { return Value::string(view()); }
  // Writes what there is to the program's output, and starts again.
  void flush() {
    context_.write(view());
    text_.clear();
  }

 private:
  // Gives the place for that many more bytes.
  [[gnu::always_inline]] char* extend(std::size_t more) {
    if (more > text_.capacity() - text_.size()) [[unlikely]] {
      Heap::current().require_room(more);  // also keeps the sum below from wrapping
      Heap::current().require_room(text_.size() + more);
    }
    // A piece costs about what an array's element does, however short it is.
    if (++pieces_ % Context::kElementsPerStep == 0) context_.charge_steps(1);
    context_.charge_bytes(more);
    text_.resize(text_.size() + more);
    return text_.end() - more;
  }

  Context& context_;
  fmt::memory_buffer text_;
  std::size_t pieces_ = 0;
};

}  // namespace offtrace::runtime::library
