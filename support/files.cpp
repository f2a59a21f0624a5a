#include "support/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <ctime>

#include "support/descriptor.h"
#include "support/error.h"

namespace offtrace::support {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestFile = std::size_t{256} << 20;
constexpr std::string_view kScratchPrefix = "offtrace-scratch-";

std::string read_to_end(int descriptor, const std::string& name) {
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (true) {
    const ssize_t count = read(descriptor, block.data(), block.size());
    if (count == 0) return bytes;
    if (count < 0) throw_errno("cannot read " + name);
    bytes.append(block.data(), count);
    if (bytes.size() > kLargestFile) {
      throw Error(
          fmt::format("cannot read {}: it is larger than {} MiB", name, kLargestFile >> 20));
    }
  }
}

bool write_in_place(const fs::path& path, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  return file.is_open() && file.write_all(bytes);
}

// A scratch folder is abandoned when nobody holds its lock. One that was made a moment ago may
// not have been locked yet.
void remove_abandoned_scratch(const fs::path& parent) {
  constexpr std::time_t kSecondsToLock = 10;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored)) {
    if (!entry.path().filename().native().starts_with(kScratchPrefix)) continue;
    const Descriptor folder(open(entry.path().c_str(), O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat status {};
    if (fstat(folder.number(), &status) == 0 && status.st_uid == geteuid() &&
        status.st_mtime + kSecondsToLock < std::time(nullptr) &&
        flock(folder.number(), LOCK_EX | LOCK_NB) == 0) {
      fs::remove_all(entry.path(), ignored);
    }
  }
}

}  // namespace

std::string read_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) throw_errno("cannot read " + path.string());
  return read_to_end(file.number(), path.string());
}

std::string read_standard_input() {
  return read_to_end(STDIN_FILENO, "standard input");
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;  // the write below reports the cause
  if (fs::is_other(path, ignored)) {
    // A rename would replace /dev/null or a pipe with a plain file.
    if (!write_in_place(path, bytes)) throw_errno("cannot write " + path.string());
    return;
  }
  const fs::path real = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path, ignored) : path;
  if (real.has_parent_path()) fs::create_directories(real.parent_path(), ignored);
  const fs::path draft = real.parent_path() / fmt::format(".offtrace-{}.tmp", gettid());
  if (write_in_place(draft, bytes) && rename(draft.c_str(), real.c_str()) == 0) return;
  const int cause = errno;
  unlink(draft.c_str());
  errno = cause;
  throw_errno("cannot write " + path.string());
}

ScratchFolder::ScratchFolder() {
  const char* chosen = std::getenv("TMPDIR");
  const fs::path parent = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  remove_abandoned_scratch(parent);
  std::string name = parent / fmt::format("{}XXXXXX", kScratchPrefix);
  if (mkdtemp(name.data()) == nullptr) {
    throw_errno("cannot make a scratch folder in " + parent.string());
  }
  path_ = fs::canonical(name);
  lock_ = open(path_.c_str(), O_DIRECTORY | O_CLOEXEC);
  flock(lock_, LOCK_EX);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  close(lock_);
}

fs::path ScratchFolder::put(const fs::path& name, std::string_view bytes) const {
  fs::path path = path_ / name;
  if (name.has_parent_path()) fs::create_directories(path.parent_path());
  // Truncating to nothing first would make ext4 flush the file to disk when it is closed.
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (!file.is_open() || !file.write_all(bytes) || ftruncate(file.number(), bytes.size()) != 0) {
    throw_errno("cannot write " + path.string());
  }
  return path;
}

void ScratchFolder::clear(const fs::path& kept) const {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_, ignored)) {
    if (entry.path().filename() != kept) fs::remove_all(entry.path(), ignored);
  }
}

}  // namespace offtrace::support
