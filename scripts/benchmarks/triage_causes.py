"""Whether the labelled bugs get a finding for each cause, in any order and on a busy machine."""

import random
import subprocess
from collections import Counter
from pathlib import Path

from harness import ROOT, Bench

Groups = frozenset[frozenset[str]]


def groups_of(bench: Bench, programs: list[Path], out: str, jobs: int, is_busy: bool) -> Groups:
    with subprocess.Popen(["sha1sum", "/dev/zero" if is_busy else "/dev/null"],
                          stdout=subprocess.DEVNULL) as load:
        try:
            result = bench.offtrace("triage", *programs, "--out", out, "--php", bench.php(),
                                    "--jobs", jobs, "--json")
        finally:
            load.kill()
    return frozenset(frozenset(each["inputs"]) for each in result.json()["findings"])


def report_causes(bench: Bench, groups: Groups) -> None:
    """A folder's name is its cause."""
    causes = [{Path(path).parent.name for path in group} for group in groups]
    programs = Counter(Path(path).parent.name for group in groups for path in group)
    findings = Counter(cause for each in causes for cause in each)
    bench.report("programs that diverge", programs.total())
    bench.report("causes", len(programs))
    bench.report("findings", len(groups))
    bench.report("findings that mix causes", [sorted(each) for each in causes if len(each) > 1])
    bench.report("causes with several programs", sum(count > 1 for count in programs.values()))
    bench.report("causes with several findings", [name for name in findings if findings[name] > 1])


def run(bench: Bench) -> None:
    programs = sorted(path for folder in (ROOT / "corpus" / "php-bugs", bench.shared("php-bugs"))
                      for path in folder.rglob("*.php*"))
    first = groups_of(bench, programs, "sorted", 2, False)
    report_causes(bench, first)
    for seed, (jobs, is_busy) in enumerate([(2, True), (1, False), (1, True), (2, False)]):
        if bench.quick and seed > 0:
            break
        random.Random(seed).shuffle(programs)
        groups = groups_of(bench, programs, f"shuffled-{seed}", jobs, is_busy)
        bench.report(f"shuffled, {jobs} jobs, {'busy' if is_busy else 'idle'}: groups that differ",
                     [sorted(group) for group in groups - first])
