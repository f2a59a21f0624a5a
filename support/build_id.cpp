#include "support/build_id.h"

#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <optional>

#include "support/descriptor.h"
#include "support/hash.h"

namespace offtrace::support {
namespace {

constexpr std::size_t kBlock = 64U << 10;

std::string bytes_at(const Descriptor& file, std::uint64_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(std::max<ssize_t>(pread(file.number(), bytes.data(), size, offset), 0));
  return bytes;
}

template <typename Record>
std::optional<Record> record_at(const Descriptor& file, std::uint64_t offset) {
  Record record{};
  if (pread(file.number(), &record, sizeof record, offset) != sizeof record) return std::nullopt;
  return record;
}

// The linker's hash of the file, which saves reading the hundreds of megabytes of a debug build.
std::string gnu_build_id(const Descriptor& file) {
  const auto header = record_at<Elf64_Ehdr>(file, 0);
  if (!header || std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) return {};
  const auto padded = [](std::uint64_t size) { return (size + 3) / 4 * 4; };
  for (unsigned index = 0; index < header->e_phnum; ++index) {
    const auto segment = record_at<Elf64_Phdr>(file, header->e_phoff + index * sizeof(Elf64_Phdr));
    if (!segment || segment->p_type != PT_NOTE) continue;
    for (std::uint64_t at = 0; at < segment->p_filesz;) {
      const auto note = record_at<Elf64_Nhdr>(file, segment->p_offset + at);
      if (!note || note->n_descsz > kBlock) break;
      at += sizeof(Elf64_Nhdr) + padded(note->n_namesz);
      if (note->n_type == NT_GNU_BUILD_ID)
        return bytes_at(file, segment->p_offset + at, note->n_descsz);
      at += padded(note->n_descsz);
    }
  }
  return {};
}

std::uint64_t hash_build(const std::filesystem::path& path, std::uint64_t hash) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return hash;
  hash = stable_hash(std::to_string(status.st_size), hash);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // One that may be run but not read has only its date to show.
  if (!file.is_open()) return stable_hash(std::to_string(status.st_mtime), hash);
  if (const std::string id = gnu_build_id(file); !id.empty()) return stable_hash(id, hash);
  // Word by word, which is eight times as fast as stable_hash().
  for (off_t offset = 0; offset < status.st_size; offset += kBlock) {
    std::string block = bytes_at(file, offset, kBlock);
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
