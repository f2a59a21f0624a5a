"""Resident memory of a 30-minute campaign on each target, with that of its workers."""

import subprocess
import time

from harness import BUILD, Bench

SAMPLES = 6


def resident_mebibytes(bench: Bench, process: int) -> float:
    sizes = bench.run("ps", "-o", "rss=", "--pid", process, "--ppid", process).output
    return sum(int(size) for size in sizes.split()) / 1024


def run(bench: Bench) -> None:
    minutes = 3 if bench.quick else 30
    targets: dict[str, list[str]] = {"engine": [], "PHP": ["--php", bench.php()]}
    for label, target in targets.items():
        command = [str(BUILD / "offtrace"), "fuzz", *target, "--jobs", "1", "--out", label]
        with subprocess.Popen(command, cwd=bench.scratch, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as campaign:
            try:
                for sample in range(1, SAMPLES + 1):
                    time.sleep(60 * minutes / SAMPLES)
                    bench.report(f"{label}: MiB after {minutes * sample / SAMPLES:g} minutes",
                                 resident_mebibytes(bench, campaign.pid))
            finally:
                campaign.terminate()
