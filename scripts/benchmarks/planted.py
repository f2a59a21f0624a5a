"""Bugs of corpus/php-bugs, each deep in a PHPUnit suite on real libraries: blamed and reduced."""

import re
from pathlib import Path

from applications import SETTINGS, install_libraries, stands_alone
from harness import ROOT, Bench

# --quick takes the first ten, on which the work was tuned, and a full run the others.
BUGS = [
    "absorption-fold/or", "stale-flags/hoisted-xor", "lost-store/phi-rotation",
    "entry-after-call/live-local", "signed-zero/multiply", "catch-loses-local/modulo",
    "negated-comparison/nan", "element-update/result-and-reread", "empty-key-layout/store",
    "spread-after-key/constant-tail", "add-zero/negative-zero", "cast-range/after-overflow",
    "comparison-range/second-test", "early-last-use/overwritten-on-one-path",
    "increment-overflow/after-float", "nested-subtraction/negated",
    "shared-wide-constant/compared-twice", "stale-packed-guard/array-union",
    "in-array-numeric/trailing-dot", "string-offset-coalesce/offset-with-suffix",
]

FILES = {
    "phpunit.xml": """<phpunit bootstrap="autoload.php"><testsuites><testsuite name="all">
        <directory>tests</directory></testsuite></testsuites></phpunit>""",
    "autoload.php": r"""<?php
        require_once 'Twig/autoload.php';
        require_once 'Symfony/Component/Yaml/autoload.php';
        spl_autoload_register(function (string $class): void {
            $file = __DIR__ . '/src/' . substr(strrchr("\\$class", '\\'), 1) . '.php';
            if (str_starts_with($class, 'Shop\\') && is_file($file)) require $file;
        });""",
    "page.yaml": "title: Prices\nbody: '{{ title|upper }} {{ quote() }}'\n",
    "src/Page.php": r"""<?php
        namespace Shop;
        final class Page {
            public function __construct(private Pricing $pricing) {}
            public function render(): string {
                $page = \Symfony\Component\Yaml\Yaml::parseFile(__DIR__ . '/../page.yaml');
                $twig = new \Twig\Environment(new \Twig\Loader\ArrayLoader($page));
                $twig->addFunction(new \Twig\TwigFunction('quote', $this->pricing->quote(...)));
                return $twig->render('body', $page);
            }
        }""",
    "tests/PageTest.php": r"""<?php
        final class PageTest extends PHPUnit\Framework\TestCase {
            /**
             * @testWith [1]
             *           [2]
             */
            public function testRules(int $count): void {
                $this->assertGreaterThan(0, (new Shop\Pricing())->rule0($count));
            }
            public function testPage(): void {
                $page = new Shop\Page(new Shop\Pricing());
                $this->assertStringEqualsFile('page.txt', $page->render());
            }
        }""",
}

RULE = """    public function rule{0}(int $count): int {{
        for ($total = {0}, $item = 0; $item < 90; $item++) $total += ($item * $count) % {1};
        return {2};
    }}
"""


def functions_in(program: str) -> list[str]:
    """The last is the one that is miscompiled."""
    return re.findall(r"^function (\w+)", program, re.M) or ["run"]


def pricing_with(program: str) -> str:
    """A class of many methods, with the program's functions, and its own code as run()."""
    call = rf"(?<!function )\b({'|'.join(functions_in(program))})\("
    functions = re.findall(r"^function .*?^}\n", program, re.S | re.M)
    for function in functions:
        program = program.replace(function, "")
    planted = "".join(f"private static {each}" for each in functions)
    planted += f"private static function run() {{\n{program}\n}}\n"
    # As style checkers have it, so that PHP's own names compile as they do outside a namespace.
    called = set(re.findall(r"\b([a-z]\w+)\(", planted)) - {"isset", "empty", "unset"}
    imports = [f"use function {name};\n" for name in called]
    imports += [f"use {name};\n" for name in set(re.findall(r"catch \((\w+)", planted))]
    imports.append("use const NAN, INF, PHP_INT_MAX, PHP_INT_MIN;\n")
    rules = [RULE.format(n, n + 3, f"$this->rule{n + 1}($total)" if n < 19 else "$total")
             for n in range(20)]
    return ("<?php\nnamespace Shop;\n" + "".join(sorted(imports)) + "final class Pricing {\n"
            + "".join(rules[:12])
            + re.sub(call, r"self::\1(", planted) + "".join(rules[12:])
            + "public function quote(): string {\nob_start();\nself::run();\n"
            + "return $this->rule0(3) . ob_get_clean();\n}\n}\n")


def write_application(bench: Bench, php: str, program: str) -> None:
    for name, text in (FILES | {"src/Pricing.php": pricing_with(program)}).items():
        (bench.scratch / name).parent.mkdir(exist_ok=True)
        (bench.scratch / name).write_text(text)
    render = r"require 'autoload.php'; echo (new Shop\Page(new Shop\Pricing()))->render();"
    (bench.scratch / "page.txt").write_text(bench.run(php, *SETTINGS, "-r", render).output)


def count_tokens(bench: Bench, php: str, program: str) -> int:
    count = ("echo count(array_filter(PhpToken::tokenize('<?php ' . $argv[1]), "
             "fn ($token) => !$token->isIgnorable()));")
    return int(bench.run(php, "-r", count, "--", program).output)


def run(bench: Bench) -> None:
    install_libraries(bench)
    php = bench.php()
    command = ["--php", php, *SETTINGS, "--json", "--", "/usr/bin/phpunit"]
    named = small = 0
    for bug in BUGS[:10] if bench.quick else BUGS[10:]:
        test = (ROOT / "corpus" / "php-bugs" / f"{bug}.phpt").read_text()
        program = re.split(r"^--\w+--$", test.split("--FILE--\n<?php")[1], flags=re.M)[0]
        program = program.replace("?>", "")
        write_application(bench, php, program)
        out = Path("results") / Path(bug).parent
        blame = bench.offtrace("blame", "--out", out, *command)
        if blame.status != 1:
            bench.report(bug, blame.json()["verdict"])
            continue
        culprits = [each["function"] for each in blame.json()["culprits"]]
        run = bench.offtrace("reduce", "--out", out / "small.php", *command)
        reduced, known = run.json(), count_tokens(bench, php, program)
        named += culprits[:1] == [f"Shop\\Pricing::{functions_in(program)[-1]}"]
        small += (run.status == 0 and reduced["tokens_after"] <= 2 * known
                  and stands_alone(bench, php, reduced))
        bench.report(bug, f"{culprits[:1]} in {blame.seconds:.0f} s; {reduced.get('tokens_after')} "
                          f"tokens for {known} in {run.seconds:.0f} s")
    bench.report("right function first", named, "at least 9 of 10")
    bench.report("stands alone, within twice the known size", small, "all")
