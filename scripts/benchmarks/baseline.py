"""offtrace and the baseline fuzzer side by side on PHP 8.5.9, with a core and 10 minutes each."""

import json
import os
import subprocess
import sys
from pathlib import Path

from harness import BUILD, Bench, Skip
from hunting import report_corpus_causes, report_findings


def start_on_core(bench: Bench, core: int, log: Path, *command: object) -> subprocess.Popen[bytes]:
    with log.open("w") as output:
        return subprocess.Popen(["taskset", "-c", str(core), *map(str, command)], cwd=bench.scratch,
                                stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.DEVNULL)


def run(bench: Bench) -> None:
    php, naive = bench.php(), bench.shared("baseline/naive_fuzzer.py")
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        raise Skip("it needs two cores")
    seconds = 60 if bench.quick else 600
    our_log, their_log = bench.scratch / "ours.json", bench.scratch / "theirs.txt"
    with (start_on_core(bench, cores[0], our_log, BUILD / "offtrace", "fuzz", "--php", php,
                        "--time", f"{seconds}s", "--jobs", 1, "--seed", 2, "--out", "ours",
                        "--json"),
          start_on_core(bench, cores[1], their_log, sys.executable, naive, php, "their-hits",
                        "--seconds", seconds)):
        pass  # leaving waits for both

    ours = json.loads(our_log.read_text())
    bench.report("offtrace", f"{ours['programs']} programs, {ours['hits']} hits")
    bench.report("baseline", their_log.read_text().strip())
    # offtrace reduced and sorted its hits within its time. The baseline gets that for nothing.
    sorting = bench.offtrace("triage", "their-hits", "--php", php, "--out", "theirs", "--json")
    bench.report("baseline: further CPU seconds for triage", sorting.cpu_seconds)
    for label, totals in (("offtrace", ours), ("baseline", sorting.json())):
        report_findings(bench, label, php, totals["findings"])
        report_corpus_causes(bench, label, php, totals["findings"])
