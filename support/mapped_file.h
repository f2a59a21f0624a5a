// A file as memory, which other processes that map it share.
#pragma once

#include <cstddef>
#include <filesystem>

namespace offtrace::support {

class MappedFile {
 public:
  // Throws support::Error.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  void* data() const { return data_; }

 private:
  std::size_t size_;
  void* data_;
};

}  // namespace offtrace::support
