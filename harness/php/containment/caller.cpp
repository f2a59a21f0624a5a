#include "harness/php/containment/caller.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <climits>
#include <cstring>

#include "support/descriptor.h"
#include "support/error.h"

namespace offtrace::harness::php {

namespace fs = std::filesystem;

// As in the kernel, which fails the call past it.
constexpr int kMostLinks = 40;

fs::file_type View::type_of(const fs::path& path) const {
  std::error_code missing;
  return fs::symlink_status(reach(path), missing).type();
}

bool keeps_nothing(const fs::path& path) {
  return path.empty() || path == "/dev/null" || path == "/dev/zero" || path == "/dev/full" ||
         path == "/dev/urandom" || path == "/dev/random" || path == "/dev/ptmx";
}

int Caller::open_flags(const Call& call) const {
  return call.detail == FileArguments::kAbsent ? O_CREAT | O_WRONLY | O_TRUNC
                                               : static_cast<int>(argument(call.detail));
}

std::string Caller::address(const Call& call) const {
  if (call.effect != Effect::SendMessage)
    return read(argument(call.detail),
                std::min(argument(call.detail + 1), sizeof(sockaddr_storage)));
  msghdr header{};
  const std::string bytes = read(argument(1), sizeof header);
  std::memcpy(&header, bytes.data(), bytes.size());
  if (header.msg_name == nullptr) return {};
  return read(reinterpret_cast<std::uint64_t>(header.msg_name),
              std::min<std::size_t>(header.msg_namelen, sizeof(sockaddr_storage)));
}

std::string Caller::read(std::uint64_t address, std::size_t size) const {
  const support::Descriptor memory(
      open(fmt::format("/proc/{}/mem", id_).c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes(size, '\0');
  const ssize_t count = pread(memory.number(), bytes.data(), size, static_cast<off_t>(address));
  if (count < 0) support::throw_errno("its memory cannot be read");
  bytes.resize(count);
  return bytes;
}

fs::path Caller::link_in_proc(const std::string& name) const {
  std::error_code closed;
  const fs::path target = fs::read_symlink(fmt::format("/proc/{}/{}", id_, name), closed);
  return target.is_absolute() && !target.native().starts_with("/memfd:") ? target : "";
}

fs::path Caller::file(const FileArguments& named) const {
  const bool has_path = named.path != FileArguments::kAbsent && argument(named.path) != 0;
  const std::string text = has_path ? read(argument(named.path), PATH_MAX) : "";
  const fs::path path = text.substr(0, text.find('\0'));
  const int descriptor =
      named.folder == FileArguments::kAbsent ? AT_FDCWD : static_cast<int>(argument(named.folder));
  // Only a call that takes a descriptor can do without a path.
  if (path.empty() && named.folder == FileArguments::kAbsent) return {};
  const fs::path folder =
      link_in_proc(descriptor == AT_FDCWD ? "cwd" : fmt::format("fd/{}", descriptor));
  int links_left = kMostLinks;
  return resolve(folder, path, named.follows_link, links_left);
}

fs::path Caller::file(const fs::path& path) const {
  int links_left = kMostLinks;
  return resolve(link_in_proc("cwd"), path, true, links_left);
}

// The library's canonical() would follow an absolute link out of the sandbox's view, and into ours.
fs::path Caller::resolve(fs::path folder, const fs::path& path, bool follows_last,
                         int& links_left) const {
  for (auto part = path.begin(); part != path.end(); ++part) {
    if (part->empty() || *part == ".") continue;
    if (*part == "..") {
      folder = folder.parent_path();
    } else if (folder == "/proc" && (*part == "self" || *part == "thread-self")) {
      folder /= std::to_string(id_);
    } else if (const fs::path next = folder / *part;
               view_.type_of(next) != fs::file_type::symlink ||
               (std::next(part) == path.end() && !follows_last) || links_left == 0) {
      folder = next;
    } else if (folder == fmt::format("/proc/{}/fd", id_)) {
      folder = link_in_proc("fd/" + part->native());
    } else {
      --links_left;
      folder = resolve(folder, fs::read_symlink(view_.reach(next)), true, links_left);
    }
  }
  return folder.is_absolute() ? folder : "";
}

}  // namespace offtrace::harness::php
