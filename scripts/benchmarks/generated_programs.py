"""Generated programs under plain PHP 8.5.9: do they end, get hot, and print what ours prints?"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from harness import Bench

Answer = TypeVar("Answer")

LOG_STARTS_AND_COMPILATIONS = 0x1000 | 0x4000
TRACING = ["enable_cli=1", "file_update_protection=0", "jit=tracing", "jit_buffer_size=8M",
           "memory_consumption=16", "interned_strings_buffer=0", "jit_hot_loop=2", "jit_hot_func=2",
           "jit_hot_return=2", "jit_hot_side_exit=2", f"jit_debug={LOG_STARTS_AND_COMPILATIONS}"]
ANY_STATUS = tuple(range(-64, 256))


def for_each_program(bench: Bench, folder: str, ask: Callable[[str], Answer]) -> dict[str, Answer]:
    files = sorted(str(path) for path in (bench.scratch / folder).iterdir())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return dict(zip(files, pool.map(ask, files)))


def measure_heat(bench: Bench, php: str, count: int) -> None:
    def facts(file: str) -> tuple[bool, bool, bool]:
        settings = [f"-dopcache.{setting}" for setting in TRACING]
        # A miscompiled loop may never end. That counts against the program here.
        result = bench.run("timeout", "-sKILL", 5, php, "-n", *settings, file, statuses=ANY_STATUS)
        compiled = side_compiled = is_side = False
        for line in result.errors.splitlines():
            if " start (" in line:
                is_side = "(side trace" in line
            elif line.endswith(" compiled"):
                compiled, side_compiled = True, side_compiled or is_side
        return result.status == 0, compiled, side_compiled

    bench.offtrace("gen", "--php", php, "--seed", 1, "--count", count, "--out", "for-php")
    answers = for_each_program(bench, "for-php", facts).values()
    bench.report("programs for PHP", count)
    for column, (name, goal) in enumerate([("% that run to their end", "95"),
                                           ("% that compile a trace", "90"),
                                           ("% that compile a side trace", "70")]):
        bench.report(name, 100 * sum(answer[column] for answer in answers) / count, goal)


def measure_agreement(bench: Bench, php: str, count: int) -> None:
    def agrees(file: str) -> bool:
        theirs = bench.run(php, "-n", file, statuses=ANY_STATUS)
        ours = bench.offtrace("run", "--mode", "interpreter", file, statuses=ANY_STATUS)
        return (theirs.status, theirs.output) == (ours.status, ours.output)

    bench.offtrace("gen", "--seed", 1, "--count", count, "--out", "for-engine")
    answers = for_each_program(bench, "for-engine", agrees)
    differing = [os.path.basename(file) for file, agreed in answers.items() if not agreed]
    bench.report("programs for the built-in engine", count)
    bench.report("on which our interpreter and PHP differ", len(differing), "0")
    if differing:
        bench.report("the first of them", " ".join(differing[:10]))


def run(bench: Bench) -> None:
    count = 2_000 if bench.quick else 20_000
    measure_agreement(bench, bench.php(), count)
    measure_heat(bench, bench.php(), count)
