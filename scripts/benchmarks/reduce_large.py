"""Reducing a small bug on PHP 8.5.9 that is hidden in 500 and in 5,000 lines of live code."""

import random
import re

from harness import Bench
from reducing import reduce_on_php

# Each class extends or holds an earlier one, and each step feeds the next, so that little can go
# on its own and all of it runs.
CLASS = """class Stage{n}{parent} {{
    const STEP{n} = {step};
    private array $seen{n} = [];
    public function apply{n}(int $value): int {{
        $scale = function (int $x) use ($value): int {{
            return ($x * self::STEP{n} + $value) % 1009;
        }};
        foreach ([1, 2, {step}] as $weight) {{
            $this->seen{n}[] = $scale($weight);
        }}
        return array_sum($this->seen{n}) + {helper};
    }}
}}
function step{n}(int $value): int {{
    $trim = fn(int $x): int => $x % 997;
    return $trim((new Stage{n}())->apply{n}($value));
}}
"""
STEP = """$state{n} = step{n}($state{previous});
if ($state{n} % 7 === 0) {{ echo "step {n}: $state{n}\\n"; }}
"""
LINES_PER_UNIT = CLASS.count("\n") + STEP.count("\n")


def hide(bug: str, lines: int) -> str:
    """Puts the bug's declarations among the classes, and spreads its statements among the steps."""
    choose = random.Random(lines)
    declarations, steps = [], ["$state0 = 1;\n"]
    for n in range(1, lines // LINES_PER_UNIT + 2):
        earlier = choose.randrange(n)
        declarations.append(CLASS.format(
            n=n, step=choose.randrange(3, 50),
            parent=f" extends Stage{earlier}" if earlier and n % 3 == 0 else "",
            helper=f"step{earlier}($value)" if earlier and n % 2 == 0 else "1"))
        steps.append(STEP.format(n=n, previous=n - 1))
    pieces = re.split(r"(?m)^(?=[^\s}])", bug.removeprefix("<?php\n"))
    statements = [piece for piece in pieces if not piece.startswith(("function", "class"))]
    declarations.insert(len(declarations) // 2, "".join(p for p in pieces if p not in statements))
    places = sorted(choose.sample(range(1, len(steps)), len(statements)), reverse=True)
    for place, statement in zip(places, reversed(statements)):
        steps.insert(place, statement)
    return "<?php\n" + "".join(declarations + steps)


def run(bench: Bench) -> None:
    php = bench.php()
    bugs = sorted(bench.shared("php-bugs").glob("*/*.php"))[::4 if bench.quick else 1]
    rows = []
    for bug in bugs:
        results = [reduce_on_php(bench, php, bug)]
        for lines in (500, 5000):
            program = bench.scratch / f"{lines}.php"
            program.write_text(hide(bug.read_text(), lines))
            results.append(reduce_on_php(bench, php, program))
        bench.report(f"{bug.parent.name}/{bug.name}: alone, in 500, in 5,000", ", ".join(
            f"{each.tokens} tokens in {each.seconds:.1f} s" for each in results))
        rows.append(results)
    bench.report("worst size from 5,000 lines, against the bug alone",
                 max(large.tokens / alone.tokens for alone, _, large in rows), "at most 1.5")
    bench.report("most seconds for 5,000 lines", max(row[2].seconds for row in rows), "under 120")
    bench.report("worst CPU time for 5,000 lines, against 500",
                 max(large.cpu_seconds / medium.cpu_seconds for _, medium, large in rows),
                 "about 10 or less")
    bench.report("all reproduce under plain php", all(r.reproduces for row in rows for r in row))
