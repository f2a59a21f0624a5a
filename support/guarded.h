// A value that threads share, which can be reached only under its lock.
#pragma once

#include <mutex>
#include <utility>

namespace offtrace::support {

template <typename Value>
class Guarded {
 public:
  class Access {
   public:
    Access(std::mutex& mutex, Value& value) : lock_(mutex), value_(value) {}
    Value* operator->() const { return &value_; }
    Value& operator*() const { return value_; }

   private:
    std::lock_guard<std::mutex> lock_;
    Value& value_;
  };

  template <typename... Arguments>
  explicit Guarded(Arguments&&... arguments) : value_(std::forward<Arguments>(arguments)...) {}

  // The lock lasts as long as the result: in `shared.lock()->add(item);`, to the semicolon.
  Access lock() { return {mutex_, value_}; }

 private:
  std::mutex mutex_;
  Value value_;
};

}  // namespace offtrace::support
