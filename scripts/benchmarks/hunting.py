"""What the benchmarks that hunt in a real PHP share."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from harness import ROOT, Bench
from plain_php import reproduces


def seconds_until(bench: Bench, finding: Any) -> float:
    stored = (bench.scratch / finding["repro"]).with_name("finding.json")
    return float(json.loads(stored.read_text())["found"]["seconds"])


def report_findings(bench: Bench, label: str, php: str, findings: list[Any]) -> None:
    """Counting causes takes a reader, so this gives what a program can say about them."""
    crashes = sum(each["kind"] == "crash" for each in findings)
    repeated = sum(reproduces(bench, php, each["repro"], each["ini"]) for each in findings)
    bench.report(f"{label}: findings", len(findings))
    bench.report(f"{label}: of which crashes", crashes)
    bench.report(f"{label}: that plain php repeats", repeated, "all")


def report_corpus_causes(bench: Bench, label: str, php: str, findings: list[Any]) -> None:
    """Which of the causes in corpus/php-bugs triage takes the wrong results for."""
    programs = [Path(each["repro"]).with_suffix(".phpt") for each in findings
                if each["kind"] != "crash"]
    if not programs:
        return
    inputs = bench.offtrace("triage", *programs, "--known", ROOT / "corpus" / "php-bugs",
                            "--php", php, "--out", f"{label}-sorted", "--json").json()["inputs"]
    causes = Counter(Path(each["known"]).parent.name for each in inputs if "known" in each)
    bench.report(f"{label}: causes of the corpus that it met", len(causes))
    for cause, count in sorted(causes.items()):
        bench.report(f"  {cause}", count)
    bench.report(f"{label}: wrong results that match none", len(programs) - causes.total())
