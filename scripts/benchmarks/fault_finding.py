"""Time for `fuzz` to find each built-in fault from an empty corpus, on one core."""

import statistics
from typing import Any

from harness import Bench

UPSTREAM_FAULTS = ("early-last-use", "stale-flags", "dropped-finally-temp")


def hunt(bench: Bench, fault: Any, seed: int) -> tuple[float, int, int] | None:
    """CPU seconds with the reduction, programs tried, and lines in repro.php."""
    name = fault["name"]
    result = bench.offtrace("fuzz", "--fault", name, "--stop-after", 1, "--time", "5m", "--jobs", 1,
                            "--checkers", "on" if fault["needs_checker"] else "off",
                            "--seed", seed, "--out", f"{name}-{seed}", "--json")
    totals = result.json()
    for finding in totals["findings"]:
        repro = bench.scratch / finding["repro"]
        # What diverges with no fault on is a bug of the engine, and does not count.
        if bench.offtrace("diff", repro).status == 1:
            bench.report(f"{name}, seed {seed}", f"a bug that needs no fault\n{repro.read_text()}")
            return None
        return result.cpu_seconds, totals["programs"], len(repro.read_text().splitlines())
    return None


def run(bench: Bench) -> None:
    medians = []
    faults = bench.offtrace("faults", "--json").json()
    for fault in faults:
        seeds = 5 if fault["name"] in UPSTREAM_FAULTS else 1 if bench.quick else 3
        found = [each for seed in range(1, seeds + 1) if (each := hunt(bench, fault, seed))]
        text = f"{len(found)} of {seeds} seeds"
        if found:
            seconds, programs, lines = zip(*found)
            text += (f", median {statistics.median(seconds):.1f} s and"
                     f" {statistics.median(programs):.0f} programs,"
                     f" at most {max(seconds):.1f} s and {max(lines)} lines")
            if len(found) == seeds:
                medians.append(statistics.median(seconds))
        bench.report(fault["name"], text)
    bench.report("faults found on every seed", f"{len(medians)} of {len(faults)}", "all")
    bench.report("with a median of at most 4 s", sum(each <= 4 for each in medians), "half")
