"""Runs reproducers under php with no offtrace in between, as a maintainer would."""

from pathlib import Path

from harness import ANY_STATUS, Bench, Result


def run_plain(bench: Bench, php: str, program: Path | str, ini: dict[str, str]) -> Result:
    settings = [f"-d{name}={value}" for name, value in ini.items()]
    return bench.run("timeout", "-sKILL", 10, php, "-n", *settings, program, statuses=ANY_STATUS)


def reproduces(bench: Bench, php: str, program: Path | str, ini: dict[str, str]) -> bool:
    """Whether the program behaves in one way with the settings, and in another with opcache off."""
    right, wrong = run_plain(bench, php, program, {}), run_plain(bench, php, program, ini)
    return (right.status, right.output) != (wrong.status, wrong.output)
