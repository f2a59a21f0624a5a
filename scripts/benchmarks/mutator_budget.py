"""Whether the mutator library's programs fit the budget of php-src's own fuzzers."""

import ctypes
import os
import random
import shutil

from harness import ANY_STATUS, BUILD, Bench, Skip

BUDGET = 1000
LARGEST = 4096
COUNTER = """<?php
$report = function () {
    $counts = phpdbg_end_oplog(['opcodes' => true])[realpath('program.php')] ?? [];
    file_put_contents('count', array_sum($counts) . ' ' . max([0, ...$counts]));
};
register_shutdown_function($report);
phpdbg_start_oplog();
include 'program.php';
"""
# As in sapi/fuzzer/fuzzer-tracing-jit.c.
TRACING = [f"-dopcache.{setting}" for setting in (
    "enable_cli=1", "file_update_protection=0", "jit=tracing", "jit_buffer_size=32M",
    "jit_hot_loop=1", "jit_hot_func=1", "jit_hot_return=1", "jit_hot_side_exit=1",
    "jit_debug=16384")]


def run(bench: Bench) -> None:
    if not shutil.which("phpdbg"):
        raise Skip("it counts opcodes with phpdbg, from Debian's php-phpdbg")
    os.environ["OFFTRACE_PHP_VERSION"] = bench.run("php", "-nr", "echo PHP_VERSION;").output
    bench.build("offtrace-mutator")
    mutate = ctypes.CDLL(str(BUILD / "libofftrace-mutator.so")).LLVMFuzzerCustomMutator
    (bench.scratch / "counter.php").write_text(COUNTER)
    count_file = bench.scratch / "count"
    chance = random.Random(1)
    programs = [b""]
    fitting = repeating = hot = 0
    total = 200 if bench.quick else 1000
    for _ in range(total):
        parent = chance.choice(programs)
        buffer = ctypes.create_string_buffer(parent, LARGEST)
        size = mutate(buffer, len(parent), LARGEST, chance.getrandbits(31))
        programs.append(buffer.raw[:size])
        (bench.scratch / "program.php").write_bytes(programs[-1])
        count_file.unlink(missing_ok=True)
        bench.run("timeout", "-sKILL", 2, "phpdbg", "-nqrr", "counter.php", statuses=ANY_STATUS)
        if not count_file.exists():
            continue
        opcodes, most_repeats = map(int, count_file.read_text().split())
        if opcodes > BUDGET:
            continue
        fitting += 1
        repeating += most_repeats >= 4  # one to get hot, one to be recorded, and two compiled
        traced = bench.run("timeout", "-sKILL", 2, "php", "-n", "-dzend_extension=opcache",
                           *TRACING, "program.php", statuses=ANY_STATUS)
        hot += "---- TRACE" in traced.errors
    bench.report(f"of {total} programs, % that end within {BUDGET} opcodes", 100 * fitting / total)
    bench.report("% that also run some code four times", 100 * repeating / total, "90")
    bench.report("% that also compile a trace", 100 * hot / total)
