"""Ten minutes each on PHP 8.4 and 8.2, from an empty corpus. Use --keep to read the findings."""

import shutil

from harness import Bench, Skip
from hunting import report_findings


def hunt(bench: Bench, version: str, php: str) -> None:
    totals = bench.offtrace("fuzz", "--php", php, "--time", "1m" if bench.quick else "10m",
                            "--jobs", 2, "--seed", 104, "--out", version, "--json").json()
    for name in ("programs", "hits"):
        bench.report(f"{version}: {name}", totals[name])
    report_findings(bench, version, totals["findings"])


def run(bench: Bench) -> None:
    hunt(bench, "8.4", bench.php("8.4"))
    php = shutil.which("php8.2")
    if php is None:
        raise Skip("it needs php8.2, which is Debian 12's php-cli")
    hunt(bench, "8.2", php)
