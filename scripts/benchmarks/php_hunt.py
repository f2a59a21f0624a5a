"""Campaigns on PHP 8.5.9: the time to a first miscompile, and the reach of a 30-minute hunt."""

import re
from collections.abc import Callable
from typing import Any

from harness import Bench

LOG_BYTECODE = 0x40000
ANY_STATUS = tuple(range(-64, 256))


def run_plain(bench: Bench, php: str, finding: Any, ini: dict[str, str]) -> tuple[int, str, str]:
    settings = [f"-d{name}={value}" for name, value in ini.items()]
    result = bench.run("timeout", "-sKILL", 5, php, "-n", *settings, finding["repro"],
                       statuses=ANY_STATUS)
    return result.status, result.output, result.errors


def reproduces(bench: Bench, php: str, finding: Any) -> bool:
    return (run_plain(bench, php, finding, finding["ini"])[:2]
            != run_plain(bench, php, finding, {})[:2])


def measure_first_finding(bench: Bench, php: str) -> None:
    seconds = []
    for seed in range(1, 6):
        result = bench.offtrace("fuzz", "--php", php, "--stop-after", 1, "--time", "2m",
                                "--seed", seed, "--out", f"first-{seed}", "--json")
        if any(reproduces(bench, php, finding) for finding in result.json()["findings"]):
            seconds.append(result.seconds)
    bench.report("seeds with a finding that plain php repeats", f"{len(seconds)} of 5", "all")
    if seconds:
        bench.report("most seconds to the first, with reduction", max(seconds), "120")


def measure_reach(bench: Bench, php: str) -> None:
    def source(finding: Any) -> str:
        return str((bench.scratch / finding["repro"]).read_text(errors="replace"))

    def has(pattern: str) -> Callable[[Any], bool]:
        return lambda finding: re.search(pattern, source(finding)) is not None

    def inlines_a_call(finding: Any) -> bool:
        """A compiled trace enters a function of the program, and comes back from it."""
        ini = finding["ini"] | {"opcache.jit_debug": str(LOG_BYTECODE)}
        log = run_plain(bench, php, finding, ini)[2] if finding["mode"] == "tracing" else ""
        return any(re.search(r">enter .*<back ", trace, re.S) for trace in log.split("\n\n"))

    # The reducer has tried to remove each of these, so what is left is taken to be needed.
    needs: dict[str, Callable[[Any], bool]] = {
        "a class": has(r"\bclass \w"),
        "a reference": has(r"&\$"),
        "a catch": has(r"\bcatch \("),
        "an inlined call": inlines_a_call,
        "a float": has(r"\d\.\d|\de[-+]?\d|\bNAN\b|\bINF\b|\(float\)"),
        "the optimizer alone": lambda finding: bool(finding["mode"] == "optimizer"),
    }
    totals = bench.offtrace("fuzz", "--php", php, "--time", "3m" if bench.quick else "30m",
                            "--seed", 1, "--out", "hunt", "--json").json()
    findings = totals["findings"]
    for name in ("seconds", "programs", "hits", "reduced"):
        bench.report(f"hunt: {name}", totals[name])
    bench.report("hunt: findings", len(findings))
    bench.report("that plain php repeats", sum(reproduces(bench, php, each) for each in findings))
    for name, test in needs.items():
        bench.report(f"that need {name}", sum(test(each) for each in findings), "at least 1")


def run(bench: Bench) -> None:
    measure_first_finding(bench, bench.php())
    measure_reach(bench, bench.php())
