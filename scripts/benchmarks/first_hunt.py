"""A first ten minutes on PHP 8.5.9, with one job and nothing cached: its speed and its causes.

With --beside, the other offtrace hunts at the same time, and this one groups its findings.
"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from harness import Bench
from hunting import report_causes_met, report_findings


def hunt(bench: Bench, offtrace: Path, out: str) -> tuple[float, Any]:
    """Both run at once, so each has its processor time taken by itself."""
    done = bench.run("time", "-o", f"{out}.time", "-f", "%U %S", "env",
                     f"OFFTRACE_CACHE={bench.scratch}/{out}-cache", offtrace, "fuzz",
                     "--php", bench.php(), "--time", "1m" if bench.quick else "10m", "--jobs", 1,
                     "--seed", 3001, "--out", out, "--json", statuses=(0, 1))
    seconds = (bench.scratch / f"{out}.time").read_text().split()[-2:]
    return sum(map(float, seconds)), done.json()


def report(bench: Bench, label: str, cpu_seconds: float, totals: Any) -> None:
    bench.report(f"{label}: programs, and of those the swept",
                 f"{totals['programs']}, {totals.get('swept', 0)}")
    bench.report(f"{label}: programs a processor second", totals["programs"] / cpu_seconds)
    findings = totals["findings"]
    if label == "this":
        bench.report(f"{label}: share of the time in triage",
                     totals["triage_milliseconds"] / 1000 / totals["seconds"])
        report_findings(bench, label, findings)
    else:
        tests = [Path(each["repro"]).with_suffix(".phpt") for each in findings]
        regrouped = bench.offtrace("triage", *tests, "--php", bench.php(), "--out", "regrouped",
                                   "--json").json()["findings"]
        bench.report(f"{label}: findings, and when regrouped", f"{len(findings)}, {len(regrouped)}")
    if bench.shared_folder is not None and label == "this":
        report_causes_met(bench, "public bugs", bench.php(), findings, bench.shared("php-bugs"))


def run(bench: Bench) -> None:
    with ThreadPoolExecutor(2) as pool:
        hunts = {label: pool.submit(hunt, bench, offtrace, label.replace(" ", "-"))
                 for label, offtrace in bench.versions().items()}
    for label, each in hunts.items():
        report(bench, label, *each.result())
