"""Time for the libFuzzer targets to find the three upstream faults, and their bucket lines."""

import re
from collections import Counter
from pathlib import Path

from fault_finding import UPSTREAM_FAULTS
from harness import ROOT, Bench

FOUND = 77  # the exit status of libFuzzer after a crash


def build_targets(bench: Bench) -> Path:
    bench.run("bash", "-c", 'source "$0" && build fuzz', ROOT / "scripts" / "common.sh")
    return ROOT / "build" / "fuzz"


def run(bench: Bench) -> None:
    folder = build_targets(bench)
    hunts = [("fuzz_tracing", fault) for fault in UPSTREAM_FAULTS]
    hunts.append(("fuzz_optimizer", "dropped-finally-temp"))
    seeds = 2 if bench.quick else 5
    for target, fault in hunts:
        seconds = []
        buckets: Counter[str] = Counter()
        for seed in range(1, seeds + 1):
            result = bench.run("env", f"OFFTRACE_FAULT={fault}", folder / target, f"-seed={seed}",
                               "-max_total_time=120", statuses=(0, 1, FOUND))
            if line := re.search(r"^ASSERTION FAILED: (.*)", result.errors, re.M):
                seconds.append(result.cpu_seconds)
                buckets[line[1]] += 1
        bench.report(f"{target}, {fault}",
                     f"{len(seconds)} of {seeds} seeds, at most {max(seconds, default=0):.1f} s",
                     "all, 120 s")
        for bucket, count in buckets.most_common():
            bench.report(f"  {bucket}", count)
