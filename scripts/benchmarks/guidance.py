"""Guided against unguided campaigns at equal time, and the opcodes that reach PHP's traces."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from harness import Bench

SEEDS = range(211, 216)


def compare(bench: Bench, label: str, measures: tuple[str, ...], *options: object) -> None:
    def campaign(guided: str, seed: int) -> Any:
        totals = bench.offtrace("fuzz", *options, "--guided", guided, "--seed", seed, "--jobs", 1,
                                "--out", f"{label}-{guided}-{seed}", "--json").json()
        return totals | {"findings": len(totals["findings"])}

    # Side by side, so that whatever else the machine does falls on both.
    with ThreadPoolExecutor() as pool:
        pairs = [list(pool.map(campaign, ("on", "off"), (seed, seed))) for seed in SEEDS]
    for measure in measures:
        counts = [(on[measure], off[measure]) for on, off in pairs]
        bench.report(f"{label}: {measure}, guided and not",
                     f"{counts}, more on {sum(on > off for on, off in counts)} of {len(counts)}")


def report_opcodes(bench: Bench, php: str) -> None:
    header = Path(php).parents[1] / "include/php/Zend/zend_vm_opcodes.h"
    opcodes = set(re.findall(r"^#define ZEND_(?!VM_)(\w+) +\d+$", header.read_text(), re.M))
    reached = {opcode for path in bench.scratch.glob("PHP-*/coverage.json")
               for opcode in json.loads(path.read_text())["opcodes"]}
    bench.report("PHP's opcodes in compiled traces", f"{len(reached & opcodes)} of {len(opcodes)}")
    bench.report("never reached", " ".join(sorted(opcodes - reached)))


def run(bench: Bench) -> None:
    php = bench.php()
    compare(bench, "engine", ("programs", "features"), "--time", "5s" if bench.quick else "20s")
    compare(bench, "PHP", ("programs", "reached", "findings"), "--php", php,
            "--time", "20s" if bench.quick else "3m")
    report_opcodes(bench, php)
