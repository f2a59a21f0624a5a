// The messages between the built-in target and its worker.
//
// Both ends are the same executable, so plain values travel as their bytes. Each message lists
// its fields once, in a function that both writes and reads them.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "harness/builtin/execute.h"
#include "support/descriptor.h"

namespace offtrace::harness::builtin::wire {

struct Request {
  EngineRequest engine;
  bool stream_output = false;  // to the worker's standard output
  bool want_features = false;
};

template <typename Archive>
void fields(Archive& archive, Request& request) {
  EngineRequest& engine = request.engine;
  archive(engine.source, engine.path, engine.mode, engine.settings, engine.faults, engine.checkers,
          engine.fatal_backtraces, engine.max_steps, engine.max_memory, engine.max_output,
          engine.max_depth, engine.dumps, request.stream_output, request.want_features);
}

template <typename Archive>
void fields(Archive& archive, Outcome& result) {
  archive(result.end, result.exit_code, result.output, result.message, result.line, result.steps,
          result.jit, result.signature, result.features, result.first_wrong_exit,
          result.wrong_exit_shape, result.rewrites, result.last_rewrite);
}

class Writer {
 public:
  template <typename... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  bool send(const support::Descriptor& channel) {
    const std::uint64_t size = bytes_.size() - sizeof size;
    std::memcpy(bytes_.data(), &size, sizeof size);
    return channel.write_all(bytes_);
  }

 private:
  template <typename Value>
  void put(const Value& value) {
    if constexpr (std::is_convertible_v<Value, std::string_view>) {
      put(value.size());
      bytes_ += value;
    } else if constexpr (std::is_trivially_copyable_v<Value>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.first; }) {
      (*this)(value.first, value.second);
    } else {
      put(value.size());
      for (const auto& element : value) put(element);
    }
  }

  std::string bytes_ = std::string(sizeof(std::uint64_t), '\0');
};

// Trusts no length, since generated code may have written over the worker's memory.
class Reader {
 public:
  // A std::string_view that is read points into this object.
  template <typename Message>
  bool receive(const support::Descriptor& channel, Message& message) {
    std::uint64_t size = 0;
    if (!channel.read_exactly(&size, sizeof size) || size > kLargestMessage) return false;
    bytes_.resize(size);
    rest_ = bytes_;
    whole_ = channel.read_exactly(bytes_.data(), size);
    fields(*this, message);
    return whole_ && rest_.empty();
  }

  template <typename... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

 private:
  static constexpr std::uint64_t kLargestMessage = 1U << 30;

  std::string_view take(std::size_t size) {
    whole_ = whole_ && size <= rest_.size();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::size_t get_size() {
    std::size_t size = 0;
    get(size);
    return size;
  }

  template <typename Value>
  void get(Value& value) {
    if constexpr (std::is_convertible_v<Value, std::string_view>) {
      value = take(get_size());
    } else {
      static_assert(std::is_trivially_copyable_v<Value>);
      const std::string_view bytes = take(sizeof value);
      std::memcpy(static_cast<void*>(&value), bytes.data(), bytes.size());
    }
  }

  template <typename Element>
  void get(std::vector<Element>& elements) {
    for (std::size_t left = get_size(); left > 0 && whole_; --left) get(elements.emplace_back());
  }

  void get(Ini& ini) {
    for (std::size_t left = get_size(); left > 0 && whole_; --left) {
      const std::string name(take(get_size()));
      get(ini[name]);
    }
  }

  std::string bytes_;
  std::string_view rest_;
  bool whole_ = true;
};

template <typename Message>
bool send(const support::Descriptor& channel, Message& message) {
  Writer writer;
  fields(writer, message);
  return writer.send(channel);
}

}  // namespace offtrace::harness::builtin::wire
