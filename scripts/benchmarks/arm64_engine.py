"""The AArch64 back end under qemu: kernels, generated programs, random traces and faults."""

import subprocess

from harness import ROOT, Bench, Result
from speed import KERNELS

BUILD = ROOT / "build" / "arm64"


def on_arm(bench: Bench, *arguments: object) -> Result:
    return bench.run(BUILD / "run", *arguments, statuses=(0, 1, 3))


def report_kernels(bench: Bench) -> None:
    right = 0
    for kernel in KERNELS:
        expected = bench.run(bench.php(), "-n", kernel).output
        ours = on_arm(bench, "run", "--mode", "tracing", "--dump", "asm", kernel)
        right += ours.output == expected and "-- assembly" in ours.errors
    bench.report("kernels that print what PHP does, in compiled code", f"{right} of {len(KERNELS)}")


def report_programs(bench: Bench, count: int) -> None:
    result = on_arm(bench, "fuzz", "--guided", "off", "--runs", count, "--seed", 1,
                    "--out", "campaign", "--json")
    totals = result.json()
    bench.report("programs", totals["programs"])
    bench.report("mismatches", totals["hits"] + totals["refuted"], "0")
    bench.report("inconclusive", totals["inconclusive"])
    bench.report("% that enter a compiled trace", 100 * totals["compiled"] / count, "90")
    bench.report("programs a second", count / result.seconds)


def report_faults(bench: Bench) -> None:
    faults = on_arm(bench, "faults", "--json").json()
    missed = []
    for fault in faults[:3] if bench.quick else faults:
        name = fault["name"]
        totals = on_arm(bench, "fuzz", "--fault", name, "--stop-after", 1, "--time", "15m",
                        "--checkers", "on" if fault["needs_checker"] else "off",
                        "--seed", 1, "--out", name, "--json").json()
        # What diverges with no fault on is a bug of the back end, and does not count.
        repros = [bench.scratch / each["repro"] for each in totals["findings"]]
        if repros and on_arm(bench, "diff", repros[0]).status == 0:
            lines = len(repros[0].read_text().splitlines())
            bench.report(name, f"{totals['programs']} programs, {lines} lines")
        else:
            missed.append(name)
    bench.report("faults not found", " ".join(missed) or "none", "none")


def run(bench: Bench) -> None:
    subprocess.run(["bash", "-c", "source scripts/common.sh; build arm64 $@", "build",
                    "offtrace", "measure_random_ir"], cwd=ROOT, check=True)
    count = 2_000 if bench.quick else 200_000
    report_kernels(bench)
    wrong = bench.run(BUILD / "emulate", BUILD / "measure_random_ir", count)
    bench.report(f"of {count} chains of random traces, wrong",
                 (wrong.output + wrong.errors).strip(), "0")
    report_programs(bench, count)
    report_faults(bench)
