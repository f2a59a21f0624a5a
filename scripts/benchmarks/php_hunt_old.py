"""Ten minutes on PHP 8.2, with two jobs and an empty corpus. Use --keep to read the findings."""

import shutil

from harness import Bench, Skip
from hunting import report_findings


def run(bench: Bench) -> None:
    php = shutil.which("php8.2")
    if php is None:
        raise Skip("it needs php8.2, which is Debian 12's php-cli")
    totals = bench.offtrace("fuzz", "--php", php, "--time", "1m" if bench.quick else "10m",
                            "--jobs", 2, "--seed", 1, "--out", "hunt", "--json").json()
    for name in ("seconds", "programs", "hits"):
        bench.report(name, totals[name])
    report_findings(bench, "hunt", php, totals["findings"])
