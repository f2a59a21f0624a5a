"""What the first `triage` of an application costs on a build, beside a later one."""

import shutil
from pathlib import Path

from harness import Bench

MAIN = """<?php
require __DIR__ . '/library.php';
for ($sum = $round = 0; $round < 300; $round++) $sum += work($round);
echo "total: $sum\\n";
"""
# Each has a bug that offtrace knows, on that PHP.
LIBRARIES = {
    "8.5.9": "for ($i = 0; $i < 3; ++$i) $flags = $i | ($i | 8); return $flags;",
    "8.2": "$a = [1 => 0]; for ($i = 0; $i < 23; $i++) { $a += [0]; $b = $a[1] ?? 1; } return $b;",
}


def triage(bench: Bench, offtrace: Path, php: str, *options: str) -> tuple[float, str]:
    """The processor time, and the known bug that it names."""
    shutil.rmtree(bench.scratch / "report", ignore_errors=True)
    result = bench.run("env", f"OFFTRACE_CACHE={bench.scratch / 'cache'}", offtrace, "triage",
                       "--json", "--php", php, *options, "--out", "report", "--", "main.php",
                       statuses=(1,))
    known = result.json()["known"]  # or else the count of a batch, which is 0
    return result.cpu_seconds, Path(known["path"]).parent.name if known else "none"


def run(bench: Bench) -> None:
    (bench.scratch / "main.php").write_text(MAIN)
    for version, body in LIBRARIES.items():
        php = shutil.which(f"php{version}") or bench.php(version)
        (bench.scratch / "library.php").write_text(f"<?php\nfunction work($n) {{ {body} }}\n")
        for name, offtrace in bench.versions().items():
            shutil.rmtree(bench.scratch / "cache", ignore_errors=True)
            first, known = triage(bench, offtrace, php)
            later, _ = triage(bench, offtrace, php)
            other, _ = triage(bench, offtrace, php, "-d", "memory_limit=200M")
            bench.report(f"PHP {version}, {name}: the known bug", known)
            bench.report("  processor seconds of a first triage", first)
            bench.report("  of a later one", later)
            bench.report("  of the first with another -d", other)
            bench.report("  the first, as a multiple of a later one", first / later, "at most 2")
