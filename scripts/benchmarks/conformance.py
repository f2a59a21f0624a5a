"""PHP's own language tests: does `run` print what PHP 8.5.9 prints, or else refuse by name?"""

import re
from collections import Counter
from pathlib import Path

from harness import ANY_STATUS, Bench

MODES = {
    "interpreter": ["--mode", "interpreter"],
    "optimizer": ["--mode", "optimizer"],
    "tracing": ["--mode", "tracing"],
    "tracing, thresholds at 1": ["-d", "hot_loop=1", "-d", "hot_func=1", "-d", "hot_side_exit=1",
                                 "-d", "hot_branch=1"],
}
UNSUPPORTED = 3


def program_in(test: Path) -> bytes:
    """The --FILE-- or --FILEEOF-- section. The test's expectation may be for an older PHP."""
    sections = re.split(rb"(?m)^--([A-Z_]+?)(?:EOF)?--\r?\n", test.read_bytes())
    return bytes(sections[sections.index(b"FILE") + 1])


def compare(bench: Bench, folder: Path) -> None:
    php = bench.php()
    tests = sorted(folder.rglob("*.phpt"))
    program = bench.scratch.resolve() / "test.php"
    same: Counter[str] = Counter()
    refusals: Counter[str] = Counter()
    different = []
    for test in tests:
        program.write_bytes(program_in(test))
        expected = bench.run(php, "-n", program, statuses=ANY_STATUS)
        refusal, is_different = "", False
        for mode, flags in MODES.items():
            ours = bench.offtrace("run", *flags, program, statuses=ANY_STATUS)
            if (ours.status, ours.output) == (expected.status, expected.output):
                same[mode] += 1
            elif ours.status == UNSUPPORTED and "unsupported" in ours.errors:
                refusal = ours.errors.strip().split(": ")[-1]
            else:
                is_different = True
        if is_different:
            different.append(str(test.relative_to(folder)))
        elif refusal:
            refusals[refusal] += 1

    def share(count: int) -> str:
        return f"{count} ({100 * count / len(tests):.1f}%)"

    bench.report(f"tests in {folder.name}/", len(tests))
    for mode in MODES:
        bench.report(f"the same as PHP: {mode}", share(same[mode]), "85%")
    bench.report("refused by name", share(refusals.total()))
    for refusal, count in refusals.most_common():
        bench.report(f"  {refusal}", count)
    bench.report("silently different in any mode", share(len(different)), "1%")
    for name in different:
        bench.report(f"  {name}", "")


def run(bench: Bench) -> None:
    for name in ("conformance", "language-tests"):
        compare(bench, bench.shared(name))
