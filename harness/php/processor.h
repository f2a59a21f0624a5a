// All that instrumentation has to know of a processor. Each has one file, such as x64.cpp.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "harness/php/fork_protocol.h"

namespace offtrace::harness::php {

using Patches = std::vector<protocol::Patch>;

struct Branch {
  protocol::Address address;
  protocol::Address next;
  protocol::Address target;
};

// As an ELF header names it.
std::uint16_t elf_machine();

// The conditional branches that lead nowhere outside `code`, which lies at `start`, in order.
std::vector<Branch> find_branches(std::string_view code, protocol::Address start);

// Where each basic block of that code starts, in order. A call does not end one.
std::vector<protocol::Address> find_blocks(std::string_view code, protocol::Address start);

// Each adds the patches that it takes.
void add_breakpoint(protocol::Address address, Patches& patches);
void make_never_jump(const Branch& branch, Patches& patches);
void make_always_jump(const Branch& branch, Patches& patches);

}  // namespace offtrace::harness::php
