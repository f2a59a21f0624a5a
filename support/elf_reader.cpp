#include "support/elf_reader.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>

namespace offtrace::support {

ElfReader::ElfReader(const std::filesystem::path& path)
    : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  [[maybe_unused]] static const unsigned initialised = elf_version(EV_CURRENT);
  // A mapped file would raise SIGBUS if a rebuild cut it short meanwhile.
  handle_.reset(elf_begin(file_.number(), ELF_C_READ, nullptr));
}

std::string ElfReader::Section::contents() const {
  const Elf_Data* data = elf_rawdata(handle, nullptr);
  if (data == nullptr || data->d_buf == nullptr) return {};
  return {static_cast<const char*>(data->d_buf), data->d_size};
}

GElf_Half ElfReader::machine() const {
  GElf_Ehdr header;
  const bool is_whole =
      gelf_getehdr(handle(), &header) != nullptr && elf_nextscn(handle(), nullptr) != nullptr;
  return is_whole ? header.e_machine : EM_NONE;
}

ElfReader::Section ElfReader::section(std::string_view name) const {
  std::size_t names = 0;
  if (elf_getshdrstrndx(handle(), &names) != 0) return {};
  for (Section each; (each.handle = elf_nextscn(handle(), each.handle)) != nullptr;) {
    gelf_getshdr(each.handle, &each.header);
    if (string_at(names, each.header.sh_name) == name) return each;
  }
  return {};
}

std::string ElfReader::string_at(std::size_t table, std::size_t offset) const {
  const char* text = elf_strptr(handle(), table, offset);
  return text == nullptr ? "" : text;
}

std::string_view ElfReader::gnu_build_id() const {
  const void* bytes = nullptr;
  const ssize_t size =
      elf_kind(handle()) == ELF_K_ELF ? dwelf_elf_gnu_build_id(handle(), &bytes) : 0;
  return size > 0 ? std::string_view(static_cast<const char*>(bytes), size) : "";
}

}  // namespace offtrace::support
