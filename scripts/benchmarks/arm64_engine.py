"""The AArch64 back end under qemu: kernels, generated programs, random traces and faults."""

import subprocess
from typing import Any

from harness import ROOT, Bench, Result
from speed import KERNELS

BUILD = ROOT / "build" / "arm64"
MOST_SEEDS = 1000
PART = 10_000


def on_arm(bench: Bench, *arguments: object) -> Result:
    return bench.run(BUILD / "run", *arguments, statuses=(0, 1, 3))


def report_kernels(bench: Bench) -> None:
    right = 0
    for kernel in KERNELS:
        expected = bench.run(bench.php(), "-n", kernel).output
        ours = on_arm(bench, "run", "--mode", "tracing", "--dump", "asm", kernel)
        right += ours.output == expected and "-- assembly" in ours.errors
    bench.report("kernels that print what PHP does, in compiled code", f"{right} of {len(KERNELS)}")


def report_programs(bench: Bench, count: int) -> None:
    result = on_arm(bench, "fuzz", "--guided", "off", "--runs", count, "--seed", 1,
                    "--out", "campaign", "--json")
    totals = result.json()
    bench.report("programs", totals["programs"])
    bench.report("mismatches", totals["hits"] + totals["refuted"], "0")
    bench.report("inconclusive", totals["inconclusive"])
    bench.report("% that enter a compiled trace", 100 * totals["compiled"] / count, "90")
    bench.report("programs a second", count / result.seconds)


def measure(bench: Bench, program: str, count: int) -> list[int]:
    """The sums of what it prints. It runs in parts, since qemu grows with every mapping."""
    parts = [bench.run(BUILD / "emulate", BUILD / program, first, min(PART, count - first))
             for first in range(0, count, PART)]
    print("".join(part.errors for part in parts), end="")
    return [sum(map(int, column)) for column in zip(*(part.output.split() for part in parts))]


def report_short_programs(bench: Bench, count: int) -> None:
    mismatches, unfinished, entered = measure(bench, "measure_short_programs", count)
    bench.report(f"of {count} short programs, mismatches", mismatches, "0")
    bench.report("inconclusive", unfinished)
    bench.report("% that enter a compiled trace", 100 * entered / count, "90")


def hunt(bench: Bench, fault: Any) -> str | None:
    """Emulation is ten times slower, so it gets the seeds that find the fault soon natively."""
    name = fault["name"]
    for seed in range(1, MOST_SEEDS):
        campaign = ("fuzz", "--fault", name, "--guided", "off", "--runs", 200, "--seed", seed,
                    "--jobs", 1, "--checkers", "on" if fault["needs_checker"] else "off", "--json")
        if bench.offtrace(*campaign, "--reduce", "off", "--out", f"{name}/{seed}").json()["hits"]:
            totals = on_arm(bench, *campaign, "--stop-after", 1, "--out", f"{name}/a{seed}").json()
            # What diverges with no fault on is a bug of the back end, and does not count.
            repros = [bench.scratch / each["repro"] for each in totals["findings"]]
            if repros and on_arm(bench, "diff", repros[0]).status == 0:
                return f"seed {seed}, {len(repros[0].read_text().splitlines())} lines"
    return None


def report_faults(bench: Bench) -> None:
    faults = on_arm(bench, "faults", "--json").json()
    for fault in faults[:3] if bench.quick else faults:
        bench.report(fault["name"], hunt(bench, fault) or "not found")


def run(bench: Bench) -> None:
    subprocess.run(["bash", "-c", "source scripts/common.sh; build arm64 $@", "build", "offtrace",
                    "measure_random_ir", "measure_short_programs"], cwd=ROOT, check=True)
    count = 2_000 if bench.quick else 200_000
    report_kernels(bench)
    bench.report(f"of {count} chains of random traces, wrong",
                 measure(bench, "measure_random_ir", count)[0], "0")
    report_short_programs(bench, count)
    report_programs(bench, count // 40)
    report_faults(bench)
