// What a program has turned out to need of its sandbox. Needs only grow.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "harness/php/containment/decision.h"
#include "harness/php/containment/layers.h"

namespace offtrace::harness::php {

struct Needs {
  Layers layers;
  bool copy = false;  // a PrivateCopy, where layers cannot be had or do not do
  std::set<std::filesystem::path> copied_first;
  bool real_script = false;  // in either of those, where a stand-in does not do
  bool network = false;
  bool company = false;  // it starts processes, or needs its real id

  bool are_layers_presumed = false;

  // A test suite writes its cache last of all, and would then run twice. So a command gets layers
  // on its own folder and on that for temporary files from the start, unless those cannot be laid.
  void presume_layers(const std::filesystem::path& folder);
  bool give_up_presumption();

  bool allow_fork_server() const { return layers.empty() && !copy && !network && !company; }

  // Each returns whether there is more now, which takes a machine that can give it.
  bool meet(const Refusal& refusal);
  bool put_script_at(const std::filesystem::path& path);
};

// Why this machine cannot give what the call needed, and what to do about that. It follows the
// refusal's wish.
std::string advice_on(const Refusal& refusal);

}  // namespace offtrace::harness::php
