// Decides each system call by which a process in a sandbox would change something.
//
// A call goes through if all that it changes is the sandbox's own. Any other ends the run: a
// program never sees an error that plain php would not have given it, so it cannot hide one.
// Without containment every call goes through, and the supervisor only keeps the ledger.
#pragma once

#include <atomic>
#include <optional>
#include <set>
#include <string>

#include "harness/php/containment/caller.h"
#include "harness/php/containment/decision.h"
#include "harness/php/containment/layers.h"
#include "harness/php/containment/ledger.h"
#include "harness/php/containment/redirection.h"
#include "harness/php/containment/switchboard.h"

namespace offtrace::harness::php {

// What a sandbox is made of.
struct Walls {
  std::filesystem::path control;  // the control folder, which no layer covers
  Layers layers;
  bool has_copy = false;  // in the place of layers
  std::set<std::filesystem::path> copied_first;
  std::filesystem::path
      stand_in;              // where either is to have the control folder's script, if anywhere
  bool has_network = false;  // of its own. Layers need one too.
  bool has_server = false;   // its first process is a fork server, and not the program
  // While this holds, the calls are those of the user's own wrapper, whose files are not compared.
  const std::atomic<bool>* awaits_php = nullptr;
  bool is_web_server = false;  // which listens for offtrace before any program runs
  bool is_alone = false;       // see protocol::Brief
  bool only_watches = false;
  Switchboard* switchboard = nullptr;

  // Whether the real folder is there for runs to write in.
  bool is_free(const std::filesystem::path& folder) const;
};

class Supervisor {
 public:
  // `copy` is the view's, or null.
  Supervisor(Walls walls, pid_t group, const View& view, PrivateCopy* copy);

  Decision decide(int number, const Caller& caller);

  const Ledger& ledger() const { return ledger_; }

  // Forgets an earlier run.
  void begin_run();

 private:
  Decision judge(int number, const Call* call, const Caller& caller);
  Decision execute(const Call& call, const Caller& caller);
  Decision lock(const std::filesystem::path& path) const;
  Decision open_file(const Call& call, const Caller& caller);
  Decision change(Effect effect, const std::filesystem::path& path);
  std::optional<Refusal> need_room(Effect effect, const std::filesystem::path& path) const;
  Decision move(Effect effect, const std::filesystem::path& from, const std::filesystem::path& to);
  Decision use_socket(Effect effect, const Caller& caller, const std::string& address);
  Decision use_own_network(const std::string& wish) const;
  Decision reach_process(pid_t process, const Caller& caller) const;

  Walls walls_;
  pid_t group_;
  const View& view_;
  std::optional<Redirection> redirection_;
  Ledger ledger_;
  std::set<std::string> abstract_sockets_;
  bool has_seen_php_ = false;
  bool has_listened_ = false;
};

}  // namespace offtrace::harness::php
