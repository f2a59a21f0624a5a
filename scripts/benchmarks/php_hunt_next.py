"""An hour on PHP 8.6 with one job, less the corpus's causes. Use --keep to read the findings."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from harness import ROOT, Bench
from hunting import plain_php_repeats, report_findings

# The reducer has tried to do without each, so what is left is taken to be needed.
SERVERS_LIFE: dict[str, Callable[[str, Any], bool]] = {
    "a full buffer": lambda _, ini: str(ini.get("opcache.jit_buffer_size")).endswith("K"),
    "a file that changes": lambda source, _: "cli_get_process_title" in source,
    "a reset": lambda source, _: "opcache_reset" in source,
    "an interrupt": lambda source, _: "pcntl_signal" in source,
}


def report(bench: Bench, totals: Any) -> None:
    for name in ("programs", "swept", "hits", "known", "waiting"):
        bench.report(name, totals[name])
    findings = totals["findings"]
    report_findings(bench, "8.6", findings)
    bench.report("kinds", dict(Counter(each["kind"] for each in findings)))
    for name, needs in SERVERS_LIFE.items():
        bench.report(f"that need {name}, and that plain php repeats", [
            each["id"] for each in findings
            if needs((bench.scratch / each["repro"]).read_text(errors="replace"), each["ini"])
            and plain_php_repeats(bench, each)])


def run(bench: Bench) -> None:
    report(bench, bench.offtrace(
        "fuzz", "--php", bench.php("8.6"), "--time", "3m" if bench.quick else "60m", "--jobs", 1,
        "--seed", 105, "--known", ROOT / "corpus" / "php-bugs", "--out", "hunt", "--json").json())
