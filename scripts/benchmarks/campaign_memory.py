"""Resident memory of a 30-minute campaign on each target, with that of its workers."""

import json
import subprocess
import time
from contextlib import ExitStack

from harness import BUILD, Bench

SAMPLES = 6


def resident_mebibytes(bench: Bench, *selection: object) -> float:
    sizes = bench.run("ps", "-o", "rss=", *selection).output
    return sum(int(size) for size in sizes.split()) / 1024


def run(bench: Bench) -> None:
    minutes = 3 if bench.quick else 30
    targets: dict[str, list[str]] = {"engine": [], "PHP": ["--php", bench.php()]}
    with ExitStack() as stack:
        campaigns = {}
        for label, target in targets.items():
            command = [str(BUILD / "offtrace"), "fuzz", *target, "--jobs", "1", "--out", label,
                       "--json"]
            campaigns[label] = stack.enter_context(subprocess.Popen(
                command, cwd=bench.scratch, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
            stack.callback(campaigns[label].terminate)

        for sample in range(1, SAMPLES + 1):
            time.sleep(60 * minutes / SAMPLES)
            for label, campaign in campaigns.items():
                own = resident_mebibytes(bench, "--pid", campaign.pid)
                whole = resident_mebibytes(bench, "--pid", campaign.pid, "--ppid", campaign.pid)
                bench.report(f"{label}: MiB after {minutes * sample / SAMPLES:g} minutes",
                             f"{whole:.0f}, of which its own {own:.0f}")

        for label, campaign in campaigns.items():
            campaign.terminate()
            bench.report(f"{label}: programs", json.loads(campaign.communicate()[0])["programs"])
