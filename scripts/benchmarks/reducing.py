"""What the reducer's benchmarks share."""

from dataclasses import dataclass
from pathlib import Path

from harness import Bench
from plain_php import reproduces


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
    return Reduced(out, report["tokens_after"], report["tests"], result.seconds, result.cpu_seconds,
                   at_defaults=not any("jit_hot" in name for name in report["ini"]),
                   reproduces=reproduces(bench, php, out, report["ini"]))
