"""Guided against unguided campaigns at equal time, and the opcodes that reach PHP's traces."""

import json
import re
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import Bench


def compare(bench: Bench, label: str, seconds: int, *target: str) -> set[str]:
    """Reports both kinds of campaign over five seeds, and returns the opcodes that any reached."""
    reached: set[str] = set()
    totals: dict[str, list[dict[str, int]]] = {"on": [], "off": []}

    def campaign(guided: str, seed: int) -> None:
        folder = bench.scratch / f"{label}-{guided}-{seed}"
        totals[guided].append(bench.offtrace("fuzz", *target, "--guided", guided, "--seed", seed,
                                             "--time", f"{seconds}s", "--jobs", 1, "--reduce",
                                             "off", "--out", folder, "--json").json())
        reached.update(json.loads((folder / "coverage.json").read_text())["opcodes"])

    for seed in range(1, 6):
        # Side by side, so that whatever else the machine does falls on both.
        with ThreadPoolExecutor() as pool:
            list(pool.map(campaign, totals, (seed, seed)))
    for measure in ("programs", "features", "opcodes") if target else ("programs", "features"):
        on, off = ([result[measure] for result in totals[guided]] for guided in ("on", "off"))
        wins = sum(ours > theirs for ours, theirs in zip(on, off))
        bench.report(f"{label}, {seconds} s: mean {measure}, guided and not",
                     f"{statistics.mean(on):.1f} and {statistics.mean(off):.1f}, "
                     f"more on {wins} of 5 seeds")
    return reached


def run(bench: Bench) -> None:
    php = bench.php()
    compare(bench, "engine", 5 if bench.quick else 20)
    reached = compare(bench, "PHP", 20 if bench.quick else 60, "--php", php)

    header = Path(php).parents[1] / "include/php/Zend/zend_vm_opcodes.h"
    opcodes = set(re.findall(r"^#define ZEND_(?!VM_)(\w+) +\d+$", header.read_text(), re.M))
    bench.report("PHP's opcodes in compiled traces", f"{len(reached & opcodes)} of {len(opcodes)}")
    bench.report("never reached", " ".join(sorted(opcodes - reached)))
