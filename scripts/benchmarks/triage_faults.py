"""Purity and number of buckets when the hits of every built-in fault are triaged together."""

from collections import Counter
from pathlib import Path

from fault_hits import collect_hits, fault_flags
from harness import Bench


def measure(bench: Bench, hits: dict[str, list[Path]]) -> None:
    fault_of = {str(hit): fault for fault, found in hits.items() for hit in found}
    # In the order of their names, the hits of one fault would all come together.
    pooled = sorted(fault_of, key=lambda path: Path(path).stem[::-1])
    result = bench.offtrace("triage", *pooled, "--out", "triaged", *fault_flags(list(hits)),
                            "--json")
    buckets = [Counter(fault_of[path] for path in finding["inputs"])
               for finding in result.json()["findings"]]
    majorities = [bucket.most_common(1)[0] for bucket in buckets]
    for fault, found in hits.items():
        own = [count for majority, count in majorities if majority == fault]
        bench.report(fault, f"{sum(own)} of {len(found)} hits in its {len(own)} buckets")
    bench.report("hits in a bucket whose majority is their own fault",
                 f"{sum(count for _, count in majorities) / len(pooled):.1%} of {len(pooled)}",
                 "at least 95%")
    bench.report("buckets per fault", len(buckets) / len(hits), "at most 1.5")
    bench.report("CPU seconds", result.cpu_seconds)


def run(bench: Bench) -> None:
    measure(bench, collect_hits(bench, 5 if bench.quick else 20, 4000))
