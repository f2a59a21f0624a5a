"""What the reducer's benchmarks share."""

from dataclasses import dataclass
from pathlib import Path

from harness import Bench

ANY_STATUS = tuple(range(-64, 256))


@dataclass
class Reduced:
    path: Path
    tokens: int
    tests: int
    seconds: float
    cpu_seconds: float
    at_defaults: bool
    reproduces: bool  # under plain php, with the settings that offtrace printed


def reduce_on_php(bench: Bench, php: str, program: Path, jobs: int = 1) -> Reduced:
    out = bench.scratch / f"reduced-{program.name}"
    result = bench.offtrace("reduce", program, "--out", out, "--php", php, "--jobs", jobs,
                            "--json", statuses=(0,))
    report = result.json()
    settings = [f"-d{name}={value}" for name, value in report["ini"].items()]
    right = bench.run(php, "-n", out, statuses=ANY_STATUS)
    wrong = bench.run("timeout", "-s", "KILL", 10, php, "-n", *settings, out, statuses=ANY_STATUS)
    return Reduced(out, report["tokens_after"], report["tests"], result.seconds, result.cpu_seconds,
                   at_defaults=not any("jit_hot" in name for name in report["ini"]),
                   reproduces=(right.status, right.output) != (wrong.status, wrong.output))
