"""The built-in engine on a function with 10,000 and 100,000 variables, against PHP."""

import sys

from harness import Bench

MODES = ("interpreter", "optimizer", "tracing")
HOT_LOOP = """
for ($i = 0; $i < 100000; $i++) {
  if ($i % 3) $v0 += $i; else $LAST ^= $i;
  if ($i % 5) $v1 += $LAST & 7; elseif ($i % 7) $v2++;
}
"""


def program(shape: str, count: int) -> str:
    """Every variable is set at the start and read at the end, so all are live in between."""
    assignment = "$v{0} = $n + {0};\n"
    if shape == "branches":
        assignment = "if ($n & {0}) $v{0} = {0}; else $v{0} = $n;\n"
    start = "".join(assignment.format(index) for index in range(count))
    middle = "" if shape == "straight" else HOT_LOOP.replace("LAST", f"v{count - 1}")
    end = "".join(f"$sum += $v{index};\n" for index in range(count))
    body = f"{start}{middle}$sum = 0;\n{end}return $sum;\n"
    return f"<?php\nfunction f($n) {{\n{body}}}\necho f(5);\n"


def run(bench: Bench) -> None:
    php = bench.php()
    counts = (1_000, 10_000) if bench.quick else (10_000, 100_000)
    for shape in ("straight", "hot loop", "branches"):
        seconds: dict[str, list[float]] = {name: [] for name in ("PHP", *MODES, "diff")}
        for count in counts:
            (bench.scratch / "input.php").write_text(program(shape, count))
            expected = bench.run(php, "-n", "-d", "memory_limit=-1", "input.php")
            seconds["PHP"].append(expected.cpu_seconds)
            for mode in MODES:
                result = bench.offtrace("run", "input.php", "--mode", mode, statuses=(0,))
                if result.output != expected.output:
                    sys.exit(f"{shape}, {mode}: {result.output}, and PHP has {expected.output}")
                seconds[mode].append(result.cpu_seconds)
            seconds["diff"].append(bench.offtrace("diff", "input.php", statuses=(0,)).cpu_seconds)
        for name, (small, large) in seconds.items():
            bench.report(f"{shape}, {name}: processor seconds",
                         f"{small:.3f} and {large:.2f}, {large / small:.0f} times as many")
