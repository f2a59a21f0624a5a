// Lists of PHP functions, written as disable_functions takes them: "exec,system".
#pragma once

#include <fmt/core.h>

#include <string_view>

#include "harness/mode.h"
#include "support/text.h"

namespace offtrace::harness::php {

inline bool is_listed(std::string_view list, std::string_view name) {
  return support::contains(fmt::format(",{},", list), fmt::format(",{},", name));
}

inline void disable_functions(Ini& ini, std::string_view list) {
  std::string& disabled = ini["disable_functions"];
  std::erase(disabled, '"');
  disabled.append(disabled.empty() ? "" : ",").append(list);
}

}  // namespace offtrace::harness::php
