#include "support/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "support/descriptor.h"
#include "support/error.h"

namespace offtrace::support {

MappedFile::MappedFile(const std::filesystem::path& path) : size_(file_size(path)) {
  const Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  data_ = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
  if (data_ == MAP_FAILED) throw_errno("cannot map " + path.string());
}

MappedFile::~MappedFile() {
  munmap(data_, size_);
}

}  // namespace offtrace::support
