"""How often --focus on the lines of a planted mistake hits it, beside plain drawing in equal time.

Each of five seeds gets a fifth of the mistakes.
"""

from concurrent.futures import ThreadPoolExecutor

from edited_php import Change, build, mistakes_for, source_of
from harness import Bench
from true_causes import hits_of

SEEDS = range(311, 316)
TIME = "20s"


def lines_of(mistake: Change) -> list[str]:
    """As a patch would give them."""
    options = []
    for edit in mistake.edits:
        source = source_of(edit.file)
        first = source.count("\n", 0, edit.span_in(source)[0]) + 1
        options.append(f"--focus={edit.file}:{first}-{first + edit.replace.count(chr(10))}")
    return options


def count_hits(bench: Bench, mistake: Change, seed: int, options: list[str]) -> int:
    out = bench.scratch / f"{mistake.name}-{len(options)}"
    bench.offtrace("fuzz", "--php", build([mistake]), *options, "--time", TIME, "--seed", seed,
                   "--jobs", 1, "--reduce", "off", "--out", out)
    return len(hits_of(mistake, out))


def run(bench: Bench) -> None:
    for index, seed in enumerate(SEEDS):
        pairs = []
        for mistake in mistakes_for(bench.quick)[index::len(SEEDS)]:
            with ThreadPoolExecutor(2) as pool:
                focused, plain = (pool.submit(count_hits, bench, mistake, seed, options)
                                  for options in (lines_of(mistake), ["--guided", "off"]))
            pairs.append((focused.result(), plain.result()))
        bench.report(f"seed {seed}: hits of each, focused and plain", pairs)
        bench.report(f"seed {seed}: mistakes hit more often, and less",
                     f"{sum(one > other for one, other in pairs)}, "
                     f"{sum(one < other for one, other in pairs)}", "more than less")
