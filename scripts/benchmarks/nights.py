"""The nightly recipe on a debug build of PHP 8.4 that is rebuilt each night, and at last broken.

The folder's first campaign is also scored against the real fixes. --quick has nights of a minute.
"""

import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from edited_php import PRODUCTS, Change, Edit, build, changes
from harness import ROOT, Bench
from triage_truth import score_suspects
from true_causes import fixed_by_any, wrong_with

# Each night one more of these gains a branch that is never taken, and so loses its flips' names.
BUSY_FUNCTIONS = {
    "zend_jit_trace": "ext/opcache/jit/zend_jit_trace.c",
    "_zend_update_type_info": "Zend/Optimizer/zend_inference.c",
    "ir_allocate_blocked_reg": "ext/opcache/jit/ir/ir_ra.c",
    "sccp_visit_instr": "Zend/Optimizer/sccp.c",
    "zend_jit_trace_allocate_registers": "ext/opcache/jit/zend_jit_trace.c",
}
MISTAKE = "fold-xor-wrong-operand"


def unrelated_change(function: str) -> Change:
    edit = Edit(BUSY_FUNCTIONS[function], function, "", "if (*(volatile int *) &(int){0}) abort();")
    return Change(function, is_fix=False, is_held_out=False, edits=(edit,))


def install(bench: Bench, applied: list[Change]) -> Path:
    """In the place of the last build, as `make` would."""
    tree = Path(build(applied)).parents[2]
    for file in PRODUCTS:
        (bench.scratch / "php-src" / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(tree / file, bench.scratch / "php-src" / file)
    return bench.scratch / "php-src" / PRODUCTS[0]


def night(bench: Bench, label: str, applied: list[Change], jobs: int, *options: object) -> Any:
    done = bench.offtrace("fuzz", "--php", install(bench, applied), "--out", "hunt", "--seed", 301,
                          "--time", "1m" if bench.quick else "10m", "--fail-on", "introduced",
                          "--jobs", jobs, "--json", *options)
    totals = done.json()
    new = [each for each in totals["findings"] if each["new"]]
    bench.report(f"{label}: exit status", done.status)
    bench.report(f"{label}: new findings, and those introduced",
                 f"{len(new)}, {sum(each['introduced'] for each in new)}")
    bench.report(f"{label}: programs", totals["programs"])
    bench.report(f"{label}: share of the time in triage",
                 totals["triage_milliseconds"] / 1000 / jobs / totals["seconds"], "at most 0.3")
    return totals


def score_campaign(bench: Bench, label: str, fixes: list[Change], findings: list[Any]) -> None:
    """A finding has the cause of its reproducer, and so should each hit that was filed under it."""
    repros = {(bench.scratch / each["repro"]).with_suffix(".phpt"): each for each in findings}
    causes = {repro: min(names) for repro, names in fixed_by_any(fixes, list(repros)).items()}
    if not causes:
        return
    bench.report(f"{label}: causes", len(set(causes.values())))
    bench.report(f"{label}: findings a cause", len(causes) / len(set(causes.values())),
                 "at most 1.25")
    for place in ("explained", "reduced"):
        fates = {hit: hit.read_text(errors="replace").splitlines()[1].split()[-1]
                 for hit in (bench.scratch / "hunt" / place).glob("*.phpt")}
        counts: Counter[bool] = Counter()
        for repro, name in causes.items():
            ids = {repros[repro]["id"], *repros[repro].get("aliases", [])}
            hits = wrong_with([], [hit for hit, fate in fates.items() if fate in ids])
            wrong = wrong_with([changes()[name]], hits)
            counts.update(hit not in wrong for hit in hits)
        bench.report(f"{label}: {place} hits that their cause's fix makes right",
                     f"{counts[True]} of {counts.total()}", "99%")
    by_hits = sorted(causes, key=lambda repro: int(repros[repro]["hits"]))
    score_suspects(bench, label, {causes[repro]: repros[repro] for repro in by_hits}, [])


def first_campaign(bench: Bench) -> None:
    totals = night(bench, "first campaign", [], 2)
    for label, is_held_out in (("fixes for tuning", False), ("held-out fixes", True)):
        fixes = [each for each in changes().values()
                 if each.is_fix and each.is_held_out == is_held_out]
        score_campaign(bench, label, fixes, totals["findings"])


def later_nights(bench: Bench) -> None:
    recipe = ("--known", ROOT / "corpus" / "php-bugs")
    applied = []
    for number, function in enumerate(BUSY_FUNCTIONS, 1):
        applied.append(unrelated_change(function))
        night(bench, f"night {number}", applied, 1, *recipe)
    applied.append(changes()[MISTAKE])
    first = night(bench, f"with {MISTAKE}", applied, 1, *recipe)["findings"][0]
    repro = (bench.scratch / first["repro"]).with_suffix(".phpt")
    bench.report("the finding that is listed first", first["signature"])
    bench.report("it is that mistake",
                 bool(wrong_with([changes()[MISTAKE]], [repro])) and not wrong_with([], [repro]))


def run(bench: Bench) -> None:
    first_campaign(bench)
    later_nights(bench)
