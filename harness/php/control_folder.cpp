#include "harness/php/control_folder.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "harness/php/containment/calls.h"
#include "support/descriptor.h"
#include "support/error.h"

namespace offtrace::harness::php {
namespace {

// Also where a program has taken away its own right to.
void empty_folder(const std::filesystem::path& folder) {
  std::error_code ignored;
  permissions(folder, std::filesystem::perms::owner_all, ignored);
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (is_directory(entry.symlink_status(ignored))) empty_folder(entry.path());
    std::filesystem::remove(entry.path(), ignored);
  }
}

}  // namespace

ControlFolder::ControlFolder(Containment containment) {
  for (const char* folder : {protocol::kOwnFolder, protocol::kToolFolder, "layers"})
    create_directory(scratch_ / folder);
  if (containment != Containment::Off)
    write_filter(scratch_ / protocol::kFilterFile, containment == Containment::Supervised);
  const std::filesystem::path path =
      put(protocol::kBriefFile, std::string(sizeof(protocol::Brief), '\0'));
  const support::Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  void* shared =
      mmap(nullptr, sizeof(protocol::Brief), PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
  if (shared == MAP_FAILED) support::throw_errno("cannot map " + path.string());
  brief_ = static_cast<protocol::Brief*>(shared);
}

ControlFolder::~ControlFolder() {
  munmap(brief_, sizeof(protocol::Brief));
  empty_folder(own_folder_);
}

void ControlFolder::lay_out(const Subject& subject) {
  if (has_litter_) empty_folder(own_folder_);
  has_litter_ = !subject.files.empty();
  if (!subject.place) {
    put(own_folder_ / kProgramName, subject.script);
  } else if (!subject.place->holds_script) {
    put(protocol::kStandInFile, subject.script);
  }
  for (const auto& [name, text] : subject.files) put(own_folder_ / name, text);
  if (input_ != subject.input) put(input_file(), input_.emplace(subject.input));
}

}  // namespace offtrace::harness::php
