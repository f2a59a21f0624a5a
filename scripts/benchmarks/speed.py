"""The built-in interpreter and JIT against PHP 8.5.9's, on the programs in kernels/.

A time is the least CPU time of several runs, less that of an empty program run the same way.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

from harness import Bench, Result

TUNED = sorted((Path(__file__).parent / "kernels").glob("*.php"))
# These say something about other programs only as long as nobody profiles them.
HELD_OUT = sorted((Path(__file__).parent / "kernels" / "held_out").glob("*.php"))
KERNELS = TUNED + HELD_OUT
TRACING = [f"-dopcache.{setting}" for setting in
           ("enable_cli=1", "file_update_protection=0", "jit=tracing", "jit_buffer_size=32M")]

Engine = Callable[[Path], Result]


def least_times(engines: list[Engine], program: Path, runs: int) -> list[float]:
    """The engines take turns, so that a busy spell of the machine falls on all of them."""
    rounds = [[engine(program) for engine in engines] for _ in range(runs)]
    if len({result.output for results in rounds for result in results}) != 1:
        sys.exit(f"the engines disagree about {program}")
    return [min(result.cpu_seconds for result in results) for results in zip(*rounds)]


def compare(bench: Bench, label: str, kernels: list[Path], engines: list[Engine],
            start_up: list[float], goal: str) -> None:
    interpreter_ratios, jit_ratios = [], []
    bench.report(f"{label}: milliseconds", "interpreter, ours / PHP's      JIT, ours / PHP's")
    for kernel in kernels:
        times = least_times(engines, kernel, 1 if bench.quick else 5)
        ours, theirs, our_jit, their_jit = (1000 * (time - overhead)
                                            for time, overhead in zip(times, start_up))
        interpreter_ratios.append(ours / theirs)
        jit_ratios.append(our_jit / their_jit)
        bench.report(kernel.stem, f"{ours:10.0f} / {theirs:4.0f} = {ours / theirs:4.2f}"
                     f"{our_jit:10.0f} / {their_jit:4.0f} = {our_jit / their_jit:4.2f}")
    bench.report("our interpreter / PHP's, geometric mean",
                 geometric_mean(interpreter_ratios), "1.0")
    bench.report("our JIT / PHP's tracing JIT, geometric mean", geometric_mean(jit_ratios), goal)


def run(bench: Bench) -> None:
    php = bench.php()
    engines: list[Engine] = [
        lambda file: bench.offtrace("run", "--mode", "interpreter", file, statuses=(0,)),
        lambda file: bench.run(php, "-n", file),
        lambda file: bench.offtrace("run", "--mode", "tracing", file, statuses=(0,)),
        lambda file: bench.run(php, "-n", *TRACING, file),
    ]
    empty = bench.scratch / "empty.php"
    empty.write_text("<?php\n")
    start_up = least_times(engines, empty, 5)

    compare(bench, "tuned", TUNED, engines, start_up, "0.5")
    compare(bench, "held out", HELD_OUT, engines, start_up, "0.35")
