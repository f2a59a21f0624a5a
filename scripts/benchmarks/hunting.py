"""What the benchmarks that hunt in a real PHP share."""

from pathlib import Path
from typing import Any

from harness import Bench
from plain_php import reproduces


def report_findings(bench: Bench, label: str, php: str, findings: list[Any]) -> None:
    """Counting causes takes a reader, so this gives what a program can say about them."""
    crashes = sum(each["kind"] == "crash" for each in findings)
    repeated = sum(reproduces(bench, php, each["repro"], each["ini"]) for each in findings)
    bench.report(f"{label}: findings", len(findings))
    bench.report(f"{label}: of which crashes", crashes)
    bench.report(f"{label}: that plain php repeats", repeated, "all")


def report_blocks(bench: Bench, label: str, *source: object) -> None:
    """Instruction selection and emission are left out: much of them is for other users of IR."""
    functions = [each for each in bench.offtrace("coverage", *source, "--json").json()["functions"]
                 if not each["name"].startswith(("ir_emit", "ir_match"))]
    reached, blocks = (sum(each[count] for each in functions) for count in ("reached", "blocks"))
    bench.report(f"{label}: blocks", f"{reached} of {blocks}, {reached / blocks:.1%}", "82%")


def report_causes_met(bench: Bench, label: str, php: str, findings: list[Any], known: Path) -> None:
    """Which of the causes that `known` has a folder for triage takes the findings for."""
    programs = [Path(each["repro"]).with_suffix(".phpt") for each in findings]
    inputs = bench.offtrace("triage", *programs, "--known", known, "--php", php,
                            "--out", f"sorted-by-{label}", "--json").json()["inputs"]
    met = {Path(each["known"]).parent.name for each in inputs if "known" in each}
    causes = {path.name for path in known.iterdir() if path.is_dir()}
    bench.report(f"{label}: causes met", f"{len(met)} of {len(causes)}")
    bench.report(f"{label}: not met", " ".join(sorted(causes - met)))
