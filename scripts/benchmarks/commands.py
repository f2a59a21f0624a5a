"""CPU time and peak memory of each command and newer option, on an input and on ten times that.

The rows are in command_rows.py. ROWS=REGEX in the environment picks some of them.
"""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from command_inputs import Place, echo_server
from command_rows import GROWTH, ROWS, Row
from harness import ANY_STATUS, BUILD, Bench

# Two timings of the same work differ by up to this much.
NOISE = 1.2
# If the small input takes less than this, both sizes are run again, and the best of each counts.
SECONDS_TO_TRUST = 0.25

# The options of release 72acfa1, which need no row of their own. Any other option does.
TARGET = "php fault checkers wrapper containment fork-server jobs timeout max-steps"
PROGRAM = f"stdin requests request-list ignore json {TARGET}"
OLD_OPTIONS = {
    "run": f"mode dump stats {TARGET}",
    "diff": f"git-bisect baseline {PROGRAM}",
    "blame": f"out known {PROGRAM}",
    "reduce": f"out test time keep-settings {PROGRAM}",
    "triage": f"out known lessons {PROGRAM}",
    "recheck": f"lessons json {TARGET}",
    "report": "out lessons",
    "fmt": "bare",
    "gen": "seed count out php",
    "fuzz": "out time runs stop-after seed shard known lessons baseline seeds focus guided reduce "
            f"json {TARGET}",
    "coverage": f"focus json {TARGET}",
    "merge": "out json",
    "replay": f"junit strict json baseline {TARGET}",
    "faults": "json",
    "doctor": f"json {TARGET}",
}


class RowFailed(Exception):
    pass


@dataclass(order=True)
class Cost:
    cpu_seconds: float
    mebibytes: float  # of its largest process


class Meter:
    """Runs rows on one build of offtrace."""

    def __init__(self, bench: Bench, offtrace: Path, scratch: Path) -> None:
        self.bench, self.offtrace, self.scratch = bench, offtrace, scratch
        self.options_of = cache(self.read_options)

    def commands(self) -> list[str]:
        text = self.bench.run(self.offtrace, "--help").output
        return re.findall(r"^  (\w+)  ", text.partition("Subcommands:")[2], re.MULTILINE)

    def read_options(self, command: str) -> set[str]:
        text = self.bench.run(self.offtrace, command, "--help").output
        return set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE)) - {"--help"}

    def can_run(self, row: Row) -> bool:
        return row.command in self.commands() and row.options <= self.options_of(row.command)

    def run_once(self, row: Row, size: int) -> Cost:
        folder = self.scratch / "row"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        place = Place(Bench(folder, self.bench.quick, None), self.offtrace, self.scratch, size)
        row.prepare(place)
        words = [place.fill_in(word) for word in row.words]
        # A child of this process would count Python's memory as its own.
        memory = self.scratch / "memory.txt"
        environment = [] if row.loads_extensions else ["PHP_INI_SCAN_DIR="]
        with echo_server(folder / "echo.socket"):
            result = place.bench.run("env", *environment, "time", "--quiet", "-f", "%M", "-o",
                                     memory, self.offtrace, *words, statuses=ANY_STATUS)
        # A command that gives up early would pass for a fast one.
        if result.status != row.status:
            raise RowFailed(f"exited with {result.status} and not {row.status} at size {size}: "
                            + (result.output + result.errors)[-600:])
        return Cost(result.cpu_seconds, int(memory.read_text()) / 1024)


def require_a_row_for_each(meter: Meter) -> None:
    missing = []
    for command in meter.commands():
        rows = [row for row in ROWS if row.command == command]
        covered = {f"--{name}" for name in OLD_OPTIONS.get(command, "").split()}
        covered.update(*(row.options for row in rows))
        missing += [f"{command} {option}" for option in sorted(meter.options_of(command) - covered)]
        missing += [] if rows else [command]
    if missing:
        sys.exit(f"command_rows.py has no row for: {', '.join(missing)}")


def compare_sizes(meter: Meter, row: Row) -> tuple[str, bool]:
    """The figures as text, and whether they grow faster than the job."""
    if row.learns_first:
        meter.run_once(row, row.size)
    small = meter.run_once(row, row.size)
    if row.size == 0:
        return f"{small.cpu_seconds:6.3f} s; {small.mebibytes:3.0f} MiB", False
    large = meter.run_once(row, GROWTH * row.size)
    if small.cpu_seconds < SECONDS_TO_TRUST and not meter.bench.quick:
        small = min(small, meter.run_once(row, row.size))
        large = min(large, meter.run_once(row, GROWTH * row.size))
    growth = large.cpu_seconds / small.cpu_seconds
    text = (f"{small.cpu_seconds:6.3f} s, {large.cpu_seconds:6.3f} s ({growth:4.1f} times); "
            f"{small.mebibytes:3.0f} MiB, {large.mebibytes:3.0f} MiB")
    if row.goal_for_each is not None:
        each = (large.cpu_seconds - small.cpu_seconds) / ((GROWTH - 1) * row.size)
        text += f"; {each:.3f} s for each further one (goal: {row.goal_for_each})"
    is_steep = max(growth, large.mebibytes / small.mebibytes) > GROWTH * NOISE
    return text + ("  GROWS FASTER THAN ITS JOB" if is_steep else ""), is_steep


def run(bench: Bench) -> None:
    ours = Meter(bench, BUILD / "offtrace", bench.scratch / "this")
    peer = Meter(bench, bench.peer, bench.scratch / "other") if bench.peer else None
    require_a_row_for_each(ours)
    steep, failed = [], []
    for row in ROWS:
        label = row.label
        if not re.search(os.environ.get("ROWS", ""), label):
            continue
        try:
            text, is_steep = compare_sizes(ours, row)
            steep += [label] if is_steep else []
        except RowFailed as failure:
            text = str(failure)
            failed.append(label)
        bench.report(label, text)
        try:
            if peer and peer.can_run(row):
                bench.report("  the other", compare_sizes(peer, row)[0])
        except RowFailed as failure:
            bench.report("  the other", failure)
    bench.report("rows that grow faster than their job", "; ".join(steep) or "none", "none")
    if failed:
        sys.exit(f"these rows did not do their job: {'; '.join(failed)}")
