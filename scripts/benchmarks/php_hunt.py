"""An hour on PHP 8.5.9 from nothing, and the nights after. Use --keep to read the findings."""

import re
from collections.abc import Callable
from typing import Any

from harness import Bench
from hunting import report_corpus_causes, report_findings, seconds_until
from plain_php import run_plain

LOG_BYTECODE = 0x40000


def report_reach(bench: Bench, php: str, findings: list[Any]) -> None:
    def source(finding: Any) -> str:
        return str((bench.scratch / finding["repro"]).read_text(errors="replace"))

    def has(pattern: str) -> Callable[[Any], bool]:
        return lambda finding: re.search(pattern, source(finding)) is not None

    def inlines_a_call(finding: Any) -> bool:
        """A compiled trace enters a function of the program, and comes back from it."""
        if finding["mode"] != "tracing":
            return False
        ini = finding["ini"] | {"opcache.jit_debug": str(LOG_BYTECODE)}
        log = run_plain(bench, php, finding["repro"], ini).errors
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
    for name, test in needs.items():
        bench.report(f"findings that need {name}", sum(map(test, findings)), "at least 1")


def report_next_night(bench: Bench, label: str, *options: object) -> None:
    """Whether a new finding is an old cause again takes a reader."""
    totals = bench.offtrace("fuzz", *options, "--time", "1m" if bench.quick else "10m",
                            "--jobs", 2, "--json").json()
    for name in ("programs", "hits", "explained", "reduced", "waiting"):
        bench.report(f"{label}: {name}", totals[name])
    for finding in totals["findings"]:
        if finding["new"]:
            bench.report(f"{label}: new: {finding['id']}", finding["signature"])


def run(bench: Bench) -> None:
    php = bench.php()
    totals = bench.offtrace("fuzz", "--php", php, "--time", "3m" if bench.quick else "1h",
                            "--jobs", 2, "--seed", 101, "--out", "hunt", "--json").json()
    findings = totals["findings"]
    for name in ("seconds", "programs", "hits", "explained", "reduced", "waiting"):
        bench.report(name, totals[name])
    for minutes in (5, 15, 30):
        bench.report(f"findings within {minutes} minutes",
                     sum(seconds_until(bench, each) <= 60 * minutes for each in findings))
    report_findings(bench, "hunt", php, findings)
    report_reach(bench, php, findings)
    report_next_night(bench, "a new seed", "--php", php, "--seed", 102, "--out", "hunt")
    report_next_night(bench, "on 8.5.4", "--php", bench.php("8.5.4"), "--seed", 103,
                      "--known", "hunt", "--out", "older")
    report_corpus_causes(bench, "hunt", php, findings)
