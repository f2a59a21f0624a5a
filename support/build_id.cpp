#include "support/build_id.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "support/elf_reader.h"
#include "support/hash.h"

namespace offtrace::support {
namespace {

constexpr std::size_t kBlock = 64U << 10;

std::string bytes_at(const Descriptor& file, std::uint64_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(std::max<ssize_t>(pread(file.number(), bytes.data(), size, offset), 0));
  return bytes;
}

std::uint64_t hash_build(const std::filesystem::path& path, std::uint64_t hash) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return hash;
  hash = stable_hash(std::to_string(status.st_size), hash);
  const ElfReader elf(path);
  // One that may be run but not read has only its date to show.
  if (!elf.file().is_open()) return stable_hash(std::to_string(status.st_mtime), hash);
  // The linker's hash saves reading the hundreds of megabytes of a debug build.
  if (const std::string_view id = elf.gnu_build_id(); !id.empty()) return stable_hash(id, hash);
  // Word by word, which is eight times as fast as stable_hash().
  for (off_t offset = 0; offset < status.st_size; offset += kBlock) {
    std::string block = bytes_at(elf.file(), offset, kBlock);
    block.resize(kBlock);
    for (std::size_t at = 0; at < kBlock; at += sizeof hash) {
      std::uint64_t word = 0;
      std::memcpy(&word, &block[at], sizeof word);
      hash = (hash ^ word ^ hash >> 32) * 0x9E3779B97F4A7C15;
    }
  }
  return scramble(hash);
}

}  // namespace

std::string build_id_of(std::span<const std::filesystem::path> files) {
  std::uint64_t hash = 0;
  for (const std::filesystem::path& file : files) hash = hash_build(file, hash);
  return fmt::format("{:016x}", hash);
}

}  // namespace offtrace::support
