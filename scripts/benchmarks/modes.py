"""What a verdict on a PHPUnit suite costs, in plain runs of it."""

from statistics import median
from typing import Any

from harness import ROOT, Bench

SUITE = """<?php
require_once 'Symfony/Component/Yaml/autoload.php';
use Symfony\\Component\\Yaml\\Yaml;
class RoundTripTest extends PHPUnit\\Framework\\TestCase {
    static function sizes() { return array_map(fn ($size) => [$size], range(1, %d)); }
    /** @dataProvider sizes */
    function testRoundTrip($size) {
        for ($i = 0; $i < 12 * $size; $i++) $rows["k$i"] = ['a' => $i, 'b' => "x$i y"];
        $this->assertSame($rows, Yaml::parse(Yaml::dump($rows, 3)));
    }
}
"""


def cost_of_each_mode_once(bench: Bench, verdict: Any, command: tuple[str, ...]) -> float:
    """With plain php. No verdict on those modes can cost less."""
    rows = [[f"-d{name}={value}" for name, value in run["ini"].items() if name != "zend_extension"]
            for run in verdict["runs"]]
    return sum(bench.run("php", *settings, *command).cpu_seconds for settings in rows)


def run(bench: Bench) -> None:
    bench.run(ROOT / "scripts" / "setup", "applications")
    command = ("/usr/bin/phpunit", "RoundTripTest.php")
    for tests in (20,) if bench.quick else (20, 45, 100):
        (bench.scratch / "RoundTripTest.php").write_text(SUITE % tests)
        plain = median(bench.run("php", *command).cpu_seconds for _ in range(5))
        bench.report(f"{tests} tests: processor seconds of a plain run", plain)
        for modes, goal in (("mine", "3"), ("all", "15")):
            for name, offtrace in bench.versions().items():
                result = bench.run(offtrace, "diff", "--json", "--php", "php", "-d",
                                   "opcache.jit=tracing", *(("--modes", modes) * (modes != "all")),
                                   "--", *command, statuses=(0, 1, 2, 3))
                if result.status != 2:  # an early release has no --modes
                    bench.report(f"  --modes {modes}, {name}, with exit status {result.status}",
                                 result.cpu_seconds / plain, f"at most {goal}")
        bench.report("  plain php, once in each mode",
                     cost_of_each_mode_once(bench, result.json(), command) / plain)
