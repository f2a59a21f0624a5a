"""The oracle on PHP 8.5.9: known bugs that it flags, and correct tests that it leaves alone."""

from collections import Counter

from harness import Bench


def run(bench: Bench) -> None:
    php = bench.php()
    upstream = bench.shared("upstream")
    bugs = [bench.shared("php-bugs"), upstream / "gh-22115.php", upstream / "gh-24482.php"]
    lines = bench.offtrace("diff", "--json", "--php", php, *bugs).json_lines()
    flagged = [line for line in lines if line["verdict"] == "diverge"]
    bench.report("known miscompiles flagged", f"{len(flagged)} of {len(lines)}", "all")
    bench.report("  by mode", dict(Counter(line["mode"] for line in flagged)))

    checked = bench.offtrace("diff", "--json", "--php", php, "--wrapper", "valgrind -q",
                             upstream / "pr-23508.php").json()
    bench.report("pr-23508.php under valgrind", checked.get("detail", checked["verdict"]))

    tests = bench.offtrace("diff", "--json", "--php", php, bench.shared("conformance"),
                           statuses=(0, 1, 2, 3)).json_lines()
    for verdict, count in Counter(line.get("reason", line["verdict"]) for line in tests).items():
        bench.report(f"conformance tests: {verdict}", count)
    for line in tests:
        if line["verdict"] == "diverge":
            bench.report(f"  {line['file']}", f"{line['kind']} in {line['mode']}")
