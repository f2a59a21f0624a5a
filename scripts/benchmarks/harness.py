"""Runs the benchmarks, and gives them what they share.

A benchmark is a file in this folder with a docstring, whose first line says what it measures,
and a function `run(bench: Bench) -> None` that reports its figures through `bench.report`.
"""

import argparse
import contextlib
import importlib
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build" / "release"
ANY_STATUS = tuple(range(-64, 256))


class Skip(Exception):
    """Raised by a benchmark that lacks something it needs."""


@dataclass
class Result:
    status: int
    output: str
    errors: str
    seconds: float
    cpu_seconds: float  # with those of the children that it waited for

    def json(self) -> Any:
        return json.loads(self.output)

    def json_lines(self) -> list[Any]:
        return [json.loads(line) for line in self.output.splitlines()]


@dataclass
class Bench:
    scratch: Path  # empty at the start of each benchmark
    quick: bool  # a smaller run, to see that the benchmark works
    shared_folder: Path | None
    peer: Path | None = None  # another offtrace

    def shared(self, name: str) -> Path:
        """A file or folder of the reference material that --shared names."""
        if self.shared_folder is None or not (self.shared_folder / name).exists():
            raise Skip(f"it needs --shared DIR, with {name} in it")
        return self.shared_folder / name

    def versions(self) -> dict[str, Path]:
        """This offtrace, and any that --beside names."""
        return {"this": BUILD / "offtrace"} | ({"the other": self.peer} if self.peer else {})

    def php(self, version: str = "8.5.9", *options: str) -> str:
        found = self.run(ROOT / "scripts" / "get-php", version, *options, statuses=(0, 2))
        if found.status != 0:
            raise Skip(found.errors.strip())
        return found.output.strip()

    def build(self, target: str) -> Path:
        """Builds another program of the release preset."""
        self.run("ninja", "-C", BUILD, target)
        return BUILD / target

    def offtrace(self, *arguments: object, statuses: tuple[int, ...] = (0, 1, 3)) -> Result:
        return self.run(BUILD / "offtrace", *arguments, statuses=statuses)

    def run(self, *command: object, statuses: tuple[int, ...] = (0,)) -> Result:
        """Runs a command in the scratch folder. A status that is not listed is a failure."""
        words = [str(word) for word in command]
        start, cpu_start = time.monotonic(), children_cpu_seconds()
        done = subprocess.run(words, cwd=self.scratch, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace")
        if done.returncode not in statuses:
            said = (done.stdout + done.stderr)[-2000:]
            sys.exit(f"{' '.join(words)} exited with {done.returncode}:\n{said}")
        return Result(done.returncode, done.stdout, done.stderr, time.monotonic() - start,
                      children_cpu_seconds() - cpu_start)

    def report(self, name: str, value: object, goal: str = "") -> None:
        text = f"{value:.4g}" if isinstance(value, float) and value < 1e4 else str(value)
        print(f"  {name:<58} {text}" + (f"  (goal: {goal})" if goal else ""), flush=True)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def find_benchmarks() -> dict[str, ModuleType]:
    names = sorted(path.stem for path in Path(__file__).parent.glob("*.py"))
    modules = {name: importlib.import_module(name) for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "run")}


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(":")[1].strip() for line in lines if "model name" in line), "?")
    return f"{model}, {len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}"


@contextlib.contextmanager
def scratch_folder(keep: Path | None, name: str) -> Iterator[Path]:
    if keep is None:
        with tempfile.TemporaryDirectory(prefix="offtrace-bench-") as scratch:
            yield Path(scratch)
        return
    kept = keep.resolve() / name
    if kept.exists():
        sys.exit(f"{kept} is there already, and a campaign would go on from it")
    kept.mkdir(parents=True)
    yield kept


def main() -> None:
    benchmarks = find_benchmarks()
    parser = argparse.ArgumentParser(prog="scripts/bench", description="Measures offtrace.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(benchmarks))
    parser.add_argument("--shared", type=Path, metavar="DIR", help="the reference material")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the files in DIR/NAME")
    parser.add_argument("--beside", type=Path, metavar="OFFTRACE", help="a build to compare with")
    parser.add_argument("--quick", action="store_true", help="smaller runs, rougher figures")
    parser.add_argument("--list", action="store_true", help="say what each one measures")
    options = parser.parse_args()
    for name in options.names:
        if name not in benchmarks:
            parser.error(f"there is no benchmark '{name}' (see --list)")

    print(describe_machine())
    for name in options.names or benchmarks:
        print(f"{name}: {(benchmarks[name].__doc__ or '?').splitlines()[0]}", flush=True)
        if options.list:
            continue
        with scratch_folder(options.keep, name) as scratch:
            shared = options.shared.resolve() if options.shared else None
            try:
                peer = options.beside.resolve() if options.beside else None
                benchmarks[name].run(Bench(scratch, options.quick, shared, peer))
            except Skip as reason:
                print(f"  skipped: {reason}")


if __name__ == "__main__":
    # Benchmarks import this file by name, and must raise the same Skip that main() catches.
    importlib.import_module("harness").main()
