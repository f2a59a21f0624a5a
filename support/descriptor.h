// An owned file descriptor.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

namespace offtrace::support {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  int number() const { return number_; }  // -1 when closed, which poll() skips
  bool is_open() const { return number_ >= 0; }
  void close();

  // These block, and return false if the other end is gone or on an error, which errno then names.
  bool write_all(std::string_view bytes) const;
  bool read_exactly(void* buffer, std::size_t size) const;

 private:
  int number_ = -1;
};

}  // namespace offtrace::support
