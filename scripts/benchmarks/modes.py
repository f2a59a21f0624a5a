"""What a verdict on a PHPUnit suite costs, in plain runs of it."""

from statistics import median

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


def run(bench: Bench) -> None:
    bench.run(ROOT / "scripts" / "setup", "applications")
    command = ("/usr/bin/phpunit", "RoundTripTest.php")
    for tests in (20, 100):
        (bench.scratch / "RoundTripTest.php").write_text(SUITE % tests)
        plain = median(bench.run("php", *command).cpu_seconds for _ in range(3))
        bench.report(f"{tests} tests: processor seconds of a plain run", plain)
        for modes, goal in (("mine", "3"), ("all", "15")):
            result = bench.offtrace("diff", "--php", "php", "-d", "opcache.jit=tracing", "--modes",
                                    modes, "--", *command)
            bench.report(f"  --modes {modes}, with exit status {result.status}",
                         result.cpu_seconds / plain, f"at most {goal}")
