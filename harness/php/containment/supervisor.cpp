#include "harness/php/containment/supervisor.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "harness/php/containment/executables.h"
#include "harness/php/containment/socket_address.h"
#include "harness/php/preload/fork_protocol.h"

namespace offtrace::harness::php {
namespace {

namespace fs = std::filesystem;

bool goes_through(const Decision& decision) {
  return std::holds_alternative<GoThrough>(decision);
}

// The error that the real file system has for a user who may not write there, or 0.
int denial_at(const fs::path& real) {
  return access(real.c_str(), W_OK) != 0 && (errno == EACCES || errno == EROFS) ? errno : 0;
}

// In a folder such as /tmp, a file can be removed only by its owner or the folder's.
bool is_kept_by_sticky_bit(const fs::path& real) {
  struct stat file {};
  struct stat folder {};
  return geteuid() != 0 && lstat(real.c_str(), &file) == 0 &&
         stat(real.parent_path().c_str(), &folder) == 0 && (folder.st_mode & S_ISVTX) != 0 &&
         file.st_uid != geteuid() && folder.st_uid != geteuid();
}

}  // namespace

bool Walls::is_free(const fs::path& folder) const {
  return is_within(folder, control / protocol::kOwnFolder) ||
         is_within(folder, control / protocol::kToolFolder);
}

Supervisor::Supervisor(Walls walls, pid_t group, const View& view, PrivateCopy* copy)
    : walls_(std::move(walls)), group_(group), view_(view) {
  if (copy != nullptr) redirection_.emplace(*copy, walls_.control);
}

void Supervisor::begin_run() {
  ledger_ = {};
}

Decision Supervisor::decide(int number, const Caller& caller) {
  has_seen_php_ |= walls_.awaits_php == nullptr || !*walls_.awaits_php;
  ledger_.is_wrappers_turn = !has_seen_php_;
  const Call* call = find_call(number);
  if (!redirection_ || call == nullptr) return judge(number, call, caller);
  Decision decision = caller.opens_to_read(*call) ? GoThrough() : judge(number, call, caller);
  return goes_through(decision) ? redirection_->carry_out(number, *call, caller)
                                : std::move(decision);
}

Decision Supervisor::judge(int number, const Call* call, const Caller& caller) {
  const Effect effect = call != nullptr ? call->effect : Effect::Forbidden;
  // bash tries this whenever it starts. A run has no terminal, as under cron.
  if (effect == Effect::Open && caller.file(*call) == "/dev/tty") return Answer{-ENXIO};
  if (walls_.only_watches && effect != Effect::Execute && effect != Effect::LeaveGroup) {
    ledger_.watch(number, caller, group_, walls_.control);
    return GoThrough();
  }
  switch (effect) {
    case Effect::Open: return open_file(*call, caller);
    case Effect::Create:
    case Effect::Remove:
    case Effect::Change: return change(effect, caller.file(*call));
    case Effect::Rename:
    case Effect::Link: return move(effect, caller.file(*call), caller.file(*call, 1));
    case Effect::Lock: return lock(caller.file(*call));
    case Effect::Read:
    case Effect::Hold:
    case Effect::List:
    case Effect::NameFolder: return GoThrough();
    case Effect::Send:
      if (walls_.switchboard != nullptr && call->name == std::string_view("connect")) {
        if (auto decision = walls_.switchboard->connect(caller.address(*call), caller))
          return std::move(*decision);
      }
      [[fallthrough]];
    case Effect::Bind:
    case Effect::SendMessage: return use_socket(effect, caller, caller.address(*call));
    case Effect::Listen:
      if (walls_.is_web_server && has_seen_php_ && !std::exchange(has_listened_, true))
        return GoThrough();
      return use_own_network("listens on a socket");
    case Effect::Execute: return execute(*call, caller);
    case Effect::ReachProcess: return reach_process(static_cast<pid_t>(caller.argument(0)), caller);
    case Effect::Trace:  // the first request asks to be traced, and has no process to name
      return reach_process(
          caller.argument(0) == 0 ? caller.id() : static_cast<pid_t>(caller.argument(1)), caller);
    // It stays in the group all the same, to be ended with it.
    case Effect::LeaveGroup:
      return Answer{call->name == std::string_view("setsid") ? caller.id() : 0};
    case Effect::Forbidden: break;
  }
  return Refusal{fmt::format("makes the system call {}()", name_of_call(number))};
}

Decision Supervisor::execute(const Call& call, const Caller& caller) {
  if (!has_seen_php_) return GoThrough();
  if (walls_.is_alone) return Refusal{.wish = "starts a process", .needs_company = true};
  if (const auto php = php_started_by(caller.file(call), view_)) ledger_.phps.push_back(*php);
  return GoThrough();
}

// Even a file that is only read can be locked against the user's own processes. Under an overlay,
// the lock is on the overlay's file, and a Redirection sees to it that it is on the copy.
Decision Supervisor::lock(const fs::path& path) const {
  const fs::file_type type = path.empty() ? fs::file_type::not_found : view_.type_of(path);
  const bool is_folder = type == fs::file_type::directory;
  if (walls_.has_copy || (type != fs::file_type::regular && !is_folder) ||
      is_within(path, walls_.control) ||
      std::ranges::any_of(walls_.layers,
                          [&](const fs::path& layer) { return is_within(path, layer); }))
    return GoThrough();
  return Refusal{"locks " + path.string(), layer_for(is_folder ? path : path.parent_path()),
                 /*needs_copy=*/true, path};
}

Decision Supervisor::open_file(const Call& call, const Caller& caller) {
  const int flags = caller.open_flags(call);
  const fs::path path = caller.file(call);
  const bool is_for_library = path == walls_.control / protocol::kBriefFile ||
                              path == walls_.control / file_of(protocol::Breakpoints::OnBranches) ||
                              path == walls_.control / file_of(protocol::Breakpoints::OnBlocks);
  if (keeps_nothing(path) ||
      (is_for_library && (flags & (O_CREAT | O_TRUNC | O_CLOEXEC)) == O_CLOEXEC))
    return GoThrough();
  if ((flags & O_TMPFILE) == O_TMPFILE) return change(Effect::Create, path / "(unnamed)");
  const fs::file_type type = view_.type_of(path);
  if (type == fs::file_type::directory) return Answer{(flags & O_EXCL) != 0 ? -EEXIST : -EISDIR};
  const bool creates =
      (flags & O_CREAT) != 0 && (type == fs::file_type::not_found || (flags & O_EXCL) != 0);
  return change(creates ? Effect::Create : Effect::Open, path);
}

Decision Supervisor::change(Effect effect, const fs::path& path) {
  if (path.empty()) return GoThrough();
  const fs::path folder = path.parent_path();

  // What would fail anyway needs no layer.
  const int error = view_.error_at(path);
  if (effect == Effect::Create && error == 0) return Answer{-EEXIST};
  const bool can_be_made =
      effect == Effect::Create && error == ENOENT && view_.error_at(folder) == 0;
  if (error != 0 && !can_be_made) return Answer{-error};

  if (!walls_.is_free(folder)) {
    if (is_within(path, walls_.control)) return Refusal{"writes among offtrace's own files"};
    const fs::path& guarded = effect == Effect::Open ? path : folder;
    if (effect != Effect::Change && !ledger_.touched.contains(guarded)) {
      if (const int denial = denial_at(guarded)) return Answer{-denial};
    }
    if (effect == Effect::Remove && !ledger_.touched.contains(path) && is_kept_by_sticky_bit(path))
      return Answer{-EPERM};
    if (std::optional<Refusal> refusal = need_room(effect, path)) return *refusal;
  }
  ledger_.touch(path).times += effect == Effect::Change || effect == Effect::Remove ? 0 : 1;
  return GoThrough();
}

// Nothing if the change already has a layer or a copy to go to.
std::optional<Refusal> Supervisor::need_room(Effect effect, const fs::path& path) const {
  using Type = fs::file_type;
  const Type type = view_.type_of(path);
  const bool is_own =
      type == Type::not_found || ledger_.touched.contains(path) || effect == Effect::Remove;
  Refusal refusal = {
      fmt::format("{} {}", effect == Effect::Remove ? "removes" : "writes", path.string())};
  if (is_kernels(path) ||
      (!is_own && type != Type::regular && type != Type::directory && type != Type::symlink))
    return refusal;

  const bool is_foreign = !is_own && !can_be_copied_up(path);
  if (!is_foreign && !walls_.has_copy) refusal.layer = layer_for(path.parent_path());
  // The copy of another's file is the user's, who could then change what only its owner may.
  refusal.needs_copy = !is_foreign || effect != Effect::Change;
  const bool has_room = walls_.has_copy ? refusal.needs_copy
                                        : refusal.layer && walls_.layers.contains(*refusal.layer);
  return has_room ? std::nullopt : std::optional(refusal);
}

Decision Supervisor::move(Effect effect, const fs::path& from, const fs::path& to) {
  const bool is_folder = view_.type_of(from) == fs::file_type::directory;
  const bool replaces = effect == Effect::Rename && view_.type_of(to) != fs::file_type::not_found;
  // An overlay copies the file up for either. Writing through a second link would change the first.
  const bool moves_copy = walls_.has_copy && effect == Effect::Rename;
  Decision decision = moves_copy ? GoThrough() : change(Effect::Change, from);
  if (auto* refusal = std::get_if<Refusal>(&decision))
    refusal->needs_copy |= effect == Effect::Rename;
  if (goes_through(decision) && effect == Effect::Rename) decision = change(Effect::Remove, from);
  if (goes_through(decision)) decision = change(replaces ? Effect::Remove : Effect::Create, to);
  if (!goes_through(decision)) return decision;
  if (replaces) ++ledger_.touch(to).times;
  if (walls_.has_copy) return decision;

  // An overlay moves no folder that lies under it. Between two layers, PHP copies a file instead.
  const auto layer_of = [&](const fs::path& path) {
    return is_within(path, walls_.control) ? walls_.control : layer_for(path.parent_path());
  };
  std::error_code missing;
  const bool lies_under = layer_of(from) != walls_.control && fs::exists(from, missing);
  const bool crosses = layer_of(from) != layer_of(to);
  if (is_folder ? lies_under || crosses : effect == Effect::Link && crosses)
    return Refusal{
        .wish = fmt::format("{} {}", is_folder ? "renames the folder" : "links to", from.string()),
        .needs_copy = true};
  return decision;
}

Decision Supervisor::use_own_network(const std::string& wish) const {
  if (!walls_.has_network) return Refusal{.wish = wish, .needs_network = true};
  return GoThrough();
}

// A program may talk to itself, and to nobody else but through the switchboard.
Decision Supervisor::use_socket(Effect effect, const Caller& caller, const std::string& address) {
  using enum SocketAddress::Sort;
  const SocketAddress named = SocketAddress::parse(address);
  if (named.sort == None) return GoThrough();
  if (effect == Effect::Bind) {
    if (named.sort == File) return change(Effect::Create, caller.find(named.text).path);
    if (named.sort == Abstract) abstract_sockets_.insert(named.text);
    if (named.sort == Elsewhere) return Refusal{"uses the network, at " + named.text};
    return use_own_network("listens at " + named.text);
  }
  // The C library does without its cache of users and hosts.
  if (named.sort == File &&
      (named.text.ends_with("/nscd/socket") ||
       view_.type_of(caller.find(named.text).path) == fs::file_type::not_found))
    return Answer{-ENOENT};
  if (named.sort == Local) {
    if (walls_.has_network && is_port_bound(named.port, caller.id())) return GoThrough();
    // Where nobody listens, plain php is refused too, as it is while its own server starts.
    if (!is_port_bound(named.port, getpid())) return use_own_network("connects to " + named.text);
  }
  const fs::path file = named.sort == File ? caller.find(named.text).path : "";
  const bool is_own = named.sort == File ? walls_.is_free(file) ||
                                               (ledger_.touched.contains(file) && !fs::exists(file))
                                         : abstract_sockets_.contains(named.text);
  if (is_own) return GoThrough();
  if (named.port == SocketAddress::kNameServer)
    return Refusal{.wish = "looks up a host at " + named.text, .server = "HOST:PORT"};
  return Refusal{.wish = "connects to " + named.text,
                 .server = named.sort == File || named.port != 0 ? named.text : ""};
}

// A program may signal itself and its children, and nobody else.
Decision Supervisor::reach_process(pid_t process, const Caller& caller) const {
  const pid_t group = process > 0 ? getpgid(process) : 0;
  if (group < 0) return Answer{-ESRCH};
  if (group == group_ && !(walls_.has_server && process == group_ && caller.id() != group_))
    return GoThrough();
  return Refusal{process > 0 ? fmt::format("signals process {}", process)
                             : "signals a group of processes"};
}

}  // namespace offtrace::harness::php
