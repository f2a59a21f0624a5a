"""offtrace and the baseline fuzzer at equal CPU time on PHP 8.5.9. Use --keep to read findings."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from harness import BUILD, Bench, Skip
from hunting import report_findings


def start_on_core(bench: Bench, core: int, log: Path, *command: object) -> subprocess.Popen[bytes]:
    with log.open("w") as output:
        return subprocess.Popen(["taskset", "-c", str(core), *map(str, command)], cwd=bench.scratch,
                                stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.DEVNULL)


def report_campaign(bench: Bench, label: str, totals: Any) -> None:
    bench.report(label, f"{totals['programs']} programs, {totals['hits']} hits")
    report_findings(bench, label, totals["findings"])


def run(bench: Bench) -> None:
    php, naive = bench.php(), bench.shared("baseline/naive_fuzzer.py")
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        raise Skip("it needs two cores")
    seconds = 60 if bench.quick else 600
    campaign = ("fuzz", "--php", php, "--seed", 105, "--out", "ours", "--json")
    our_log, their_log = bench.scratch / "ours.json", bench.scratch / "theirs.txt"
    with (start_on_core(bench, cores[0], our_log, BUILD / "offtrace", *campaign,
                        "--time", f"{seconds}s", "--jobs", 1),
          start_on_core(bench, cores[1], their_log, sys.executable, naive, php, "their-hits",
                        "--seconds", seconds)):
        pass  # leaving waits for both

    report_campaign(bench, "offtrace", json.loads(our_log.read_text()))
    bench.report("baseline", their_log.read_text().strip())
    sorting = bench.offtrace("triage", "their-hits", "--php", php, "--out", "theirs", "--json")
    bench.report("baseline: further CPU seconds for triage", sorting.cpu_seconds)
    report_findings(bench, "baseline", sorting.json()["findings"])

    # offtrace reduces and sorts its hits within its own time, so it is owed what triage took.
    resumed = bench.offtrace(*campaign, "--time", f"{int(sorting.cpu_seconds / 2)}s", "--jobs", 2)
    bench.report("offtrace, resumed: further CPU seconds", resumed.cpu_seconds)
    report_campaign(bench, "offtrace, resumed", resumed.json())
