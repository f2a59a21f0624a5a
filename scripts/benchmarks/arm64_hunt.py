"""Thirty minutes on PHP 8.2 for AArch64, under qemu. Use --keep to read the findings."""

import json

from harness import ROOT, Bench
from hunting import report_findings


def run(bench: Bench) -> None:
    php = bench.run(ROOT / "scripts" / "get-php", "8.2", "--arch", "arm64").output.strip()
    totals = bench.offtrace("fuzz", "--php", php, "--time", "5m" if bench.quick else "30m",
                            "--jobs", 2, "--seed", 106, "--out", "hunt", "--json").json()
    for name in ("programs", "hits", "waiting"):
        bench.report(name, totals[name])
    report_findings(bench, "30 minutes", totals["findings"])
    for finding in totals["findings"]:
        stored = (bench.scratch / finding["repro"]).with_name("finding.json")
        processors = json.loads(stored.read_text())["bisection"]["processors"]
        bench.report(finding["id"], ", ".join(f"{'wrong' if is_wrong else 'right'} on {name}"
                                              for name, is_wrong in processors.items()))
