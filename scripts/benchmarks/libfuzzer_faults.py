"""Time for the libFuzzer targets to find the three upstream faults, and their bucket lines."""

import re
from collections import Counter
from pathlib import Path

from conformance import program_in
from fault_finding import UPSTREAM_FAULTS
from harness import ROOT, Bench

FOUND = 77  # the exit status of libFuzzer after a crash


def build_targets(bench: Bench) -> Path:
    bench.run("bash", "-c", 'source "$0" && build fuzz', ROOT / "scripts" / "common.sh")
    return ROOT / "build" / "fuzz"


def hunt(bench: Bench, target: Path, fault: str, seed: int,
         seconds: int) -> tuple[str | None, float]:
    """The bucket line, if the fault was found, and the processor time."""
    result = bench.run("env", f"OFFTRACE_FAULT={fault}", target, f"-seed={seed}",
                       f"-max_total_time={seconds}", statuses=(0, 1, FOUND))
    line = re.search(r"^ASSERTION FAILED: (.*)", result.errors, re.M)
    return line[1] if line else None, result.cpu_seconds


def run(bench: Bench) -> None:
    target = build_targets(bench) / "fuzz_tracing"
    seeds = 2 if bench.quick else 10
    for fault in UPSTREAM_FAULTS:
        hunts = [hunt(bench, target, fault, seed, 120) for seed in range(21, 21 + seeds)]
        seconds = sorted(time for line, time in hunts if line)
        bench.report(fault, f"{len(seconds)} of {seeds} seeds, in "
                     + " ".join(f"{time:.0f}" for time in seconds) + " s", "all, 60 s")
        for bucket, count in Counter(line for line, _ in hunts if line).most_common():
            bench.report(f"  {bucket}", count)

    # Each fault's own program says what line it gets, without the wait for a fuzzer.
    lines: Counter[str] = Counter()
    for test in sorted((ROOT / "corpus" / "faults").glob("*.phpt")):
        (bench.scratch / "input.php").write_bytes(program_in(test))
        result = bench.run("env", f"OFFTRACE_FAULT={test.stem}", target, "input.php",
                           statuses=(0, 1, FOUND))
        lines.update(re.findall(r"^ASSERTION FAILED: (.*)", result.errors, re.M))
    bench.report("corpus/faults", f"{lines.total()} programs give {len(lines)} lines")
