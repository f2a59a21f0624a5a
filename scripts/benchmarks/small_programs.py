"""Where the built-in engine's time goes on generated programs, without the JIT."""

from harness import Bench


def run(bench: Bench) -> None:
    bench.offtrace("gen", "--seed", 1, "--count", 50 if bench.quick else 500, "--out", "programs")
    programs = sorted((bench.scratch / "programs").glob("*.php"))
    bench.report("mean size in bytes", sum(p.stat().st_size for p in programs) // len(programs))
    for line in bench.run(bench.build("measure_small_programs"), *programs).output.splitlines():
        stage, microseconds = line.split(": ")
        bench.report(f"microseconds to {stage}", microseconds)
