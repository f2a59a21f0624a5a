"""Purity and number of buckets when the hits of every built-in fault are triaged together."""

from collections import Counter
from pathlib import Path

from fault_hits import collect_hits, diverging, fault_flags
from harness import Bench


def report_buckets(bench: Bench, title: str, buckets: list[list[str]], hits: int) -> None:
    """Each bucket is the faults of its hits."""
    majorities = [Counter(bucket).most_common(1)[0] for bucket in buckets if bucket]
    faults = {fault for bucket in buckets for fault in bucket}
    bench.report(f"{title}: with their own fault's majority",
                 f"{sum(count for _, count in majorities) / hits:.1%} of {hits}", "at least 90%")
    bench.report(f"{title}: buckets per fault", len(majorities) / len(faults), "at most 1.5")


def measure(bench: Bench, hits: dict[str, list[Path]]) -> None:
    fault_of = {str(hit): fault for fault, found in hits.items() for hit in found}
    # In the order of their paths, the hits of one fault would all come together.
    pooled = sorted(fault_of, key=lambda path: Path(path).stem)
    result = bench.offtrace("triage", *pooled, "--out", "triaged", *fault_flags(list(hits)),
                            "--json")
    groups = [finding["inputs"] for finding in result.json()["findings"]]
    bench.report("faults", len(hits))
    bench.report("CPU seconds", result.cpu_seconds)
    report_buckets(bench, "all hits", [[fault_of[hit] for hit in group] for group in groups],
                   len(pooled))

    # A hit that the other faults break too has several causes, and can be filed under only one.
    shared = {str(hit) for fault, found in hits.items()
              for hit in diverging(bench, [other for other in hits if other != fault], *found)}
    report_buckets(bench, "hits of one fault alone",
                   [[fault_of[hit] for hit in group if hit not in shared] for group in groups],
                   len(pooled) - len(shared))


def run(bench: Bench) -> None:
    measure(bench, collect_hits(bench, 5 if bench.quick else 20, 600_000, first_seed=6001))
