// Compiles and interprets a few lines of PHP, with the checkers on.
#pragma once

#include <optional>
#include <string>

#include "engine/bytecode/compiler.h"
#include "engine/interp/machine.h"
#include "engine/runtime/heap.h"
#include "engine/syntax/parser.h"

namespace offtrace::interp {

struct Ran {
  std::string output;
  int exit_code = 0;
  std::optional<runtime::Stop> stop;  // if the run ended in a way that PHP's do not
};

inline Ran run_script(const std::string& code, HotCodeHook* hook = nullptr, bool checkers = true) {
  Ran ran;
  const runtime::Heap heap(1U << 20);
  bytecode::Program program{.path = "program.php"};
  try {
    bytecode::compile(syntax::parse("<?php " + code), program);
    ran.exit_code =
        Machine(program, {.max_steps = 100'000,
                          .max_output = 10'000,
                          .max_depth = 100,
                          .checkers = checkers,
                          .output = [&](std::string_view bytes) { ran.output += bytes; },
                          .hook = hook})
            .run();
  } catch (const runtime::Stop& stop) {
    ran.stop = stop;
    if (stop.reason == runtime::Stop::Reason::Fatal) {
      ran.output = compile_diagnostics(program) + "\nFatal error: " + stop.message;
    }
  }
  return ran;
}

}  // namespace offtrace::interp
