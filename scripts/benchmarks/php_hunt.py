"""An hour on PHP 8.5.9 from nothing, and the nights after. Use --keep to read the findings."""

import re
from collections.abc import Callable
from typing import Any

from harness import ROOT, Bench
from hunting import report_blocks, report_causes_met, report_findings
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


def hunt(bench: Bench, php: str, minutes: int) -> list[Any]:
    label = f"{minutes} minutes"
    seconds = minutes * (3 if bench.quick else 60)
    totals = bench.offtrace("fuzz", "--php", php, "--time", f"{seconds}s", "--jobs", 2,
                            "--seed", 101, "--out", "hunt", "--json").json()
    for name in ("programs", "hits", "explained", "reduced", "waiting"):
        bench.report(f"{label}: {name}", totals[name])
    report_findings(bench, label, totals["findings"])
    report_blocks(bench, f"{label}, the corpus", "hunt", "--php", php)
    return list(totals["findings"])


def run(bench: Bench) -> None:
    php = bench.php()
    hunt(bench, php, 10)
    findings = hunt(bench, php, 50)
    report_reach(bench, php, findings)
    report_causes_met(bench, "corpus", php, findings, ROOT / "corpus" / "php-bugs")
    if bench.shared_folder is not None:
        report_causes_met(bench, "public bugs", php, findings, bench.shared("php-bugs"))
    report_next_night(bench, "a new seed", "--php", php, "--seed", 102, "--out", "hunt")
    report_next_night(bench, "on 8.5.4", "--php", bench.php("8.5.4"), "--seed", 103,
                      "--known", "hunt", "--out", "older")
