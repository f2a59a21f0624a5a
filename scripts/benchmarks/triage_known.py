"""What --known corpus/php-bugs makes of fresh hits of the baseline fuzzer, and at what cost."""

import statistics
import sys
from collections import Counter
from pathlib import Path

from harness import ROOT, Bench


def run(bench: Bench) -> None:
    php = bench.php()
    options = ["--php", php, "--known", ROOT / "corpus" / "php-bugs", "--json"]
    bench.run(sys.executable, bench.shared("baseline/naive_fuzzer.py"), php, "hits", "--seed", 9001,
              "--seconds", 15 if bench.quick else 60)
    hits = sorted((bench.scratch / "hits").glob("*.php"))
    bench.offtrace("triage", hits[0], "--out", "first", *options)
    bench.report("seconds for a second start, with one hit",
                 bench.offtrace("triage", hits[0], "--out", "second", *options).seconds, "under 3")

    result = bench.offtrace("triage", *hits, "--out", "all", "--jobs", 1, *options).json()
    known = [each for each in result["inputs"] if "known" in each]
    bench.report("hits", len(hits))
    bench.report("known", len(known))
    for cause, count in Counter(Path(each["known"]).parent.name for each in known).most_common():
        bench.report(f"  {cause}", count)
    bench.report("median seconds for a known one",
                 statistics.median(each["seconds"] for each in known), "at most 0.2")
    # Whether the corpus has the cause of one of these takes a reader.
    for finding in result["findings"]:
        bench.report(f"{finding['id']}: {len(finding['inputs'])} hits", finding["signature"])
