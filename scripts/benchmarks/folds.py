"""Which of the IR library's folding rules a minute's corpus enters, on a debug build of PHP 8.4."""

import re

from edited_php import build, source_of
from harness import Bench

RULES = "ext/opcache/jit/ir/ir_fold.h"
# Several patterns may share one body.
RULE = re.compile(r"((?:^IR_FOLD(?:_NAMED)?\([^\n]*\n)+)\{\n.*?^\}", re.M | re.S)


def run(bench: Bench) -> None:
    php = build([])
    bench.offtrace("fuzz", "--php", php, "--time", "10s" if bench.quick else "1m", "--seed", 331,
                   "--jobs", 1, "--reduce", "off", "--out", "hunt")
    lines = bench.offtrace("coverage", "hunt", "--php", php, "--focus", RULES, "--json").json()
    reached = {int(each["name"].split(":")[1]) for each in lines["functions"] if each["reached"]}
    source = source_of(RULES)
    entered: dict[str, bool] = {}
    for rule in RULE.finditer(source):
        first, last = (source.count("\n", 0, place) + 1 for place in rule.span())
        entered[rule[1].splitlines()[0]] = bool(reached.intersection(range(first, last + 1)))
    bench.report("rules entered", f"{sum(entered.values())} of {len(entered)}")
    bench.report("the first pattern of each other rule",
                 " ".join(pattern for pattern, is_entered in entered.items() if not is_entered))
