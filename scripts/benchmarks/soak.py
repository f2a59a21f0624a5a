"""How soon --soak finds real bugs of a server's life, from requests that do not show them."""

import shutil
from pathlib import Path

from harness import Bench

# PHP 8.5.9 hangs in it once its buffer is full.
CALLBACKS = """<?php
function apply_all($name, $values) {
    $results = [];
    foreach ($values as $left) {
        foreach ($values as $right) $results[] = $name($left, $right);
    }
    return $results;
}
function total($a, $b) { return $a + $b; }
function larger($a, $b) { return $a > $b ? $a : $b; }
function label($a, $b) { return "$a-$b"; }
echo implode(' ', apply_all($_GET['with'], [1, 2.5, 3, 4])), "\\n";
"""


def soak(bench: Bench, label: str, version: str, entry: Path, visit: str) -> None:
    (bench.scratch / "visit.txt").write_text(visit)
    options = ("diff", "--json", "--php", bench.php(version) + "-cgi", "--request-list",
               "visit.txt")
    bench.report(f"{label}: without the soak",
                 bench.offtrace(*options, "--", entry).json()["verdict"], "agree")
    result = bench.offtrace(*options, "--soak", "2m", "--", entry)
    line = result.json()
    bench.report("  with it", f"{line['verdict']} ({line.get('kind')})", "diverge")
    bench.report("  seconds, with shrinking", result.seconds, "under 120")
    bench.report("  steps", line["soak"].get("failure", {}).get("steps"))
    bench.report("  settings", line.get("ini"))


def run(bench: Bench) -> None:
    (bench.scratch / "index.php").write_text(CALLBACKS)
    soak(bench, "a full buffer", "8.5.9", bench.scratch / "index.php",
         "/?with=total\n/?with=larger\n/?with=label\n")
    # It crashes PHP, and so is not in this repository.
    site = Path(shutil.copytree(bench.shared("cases/sites/deploy"), bench.scratch / "deploy"))
    soak(bench, "a changed file", "8.1.13", site / "index.php", "/index.php\n")
