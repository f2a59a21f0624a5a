"""How soon --soak finds real bugs of a server's life, and that it leaves a healthy site alone."""

import shutil
from pathlib import Path

from harness import Bench
from sites import PHP_FPM
from wordpress import DATABASE_PASSWORD, mariadb

# PHP 8.5.9 hangs in it once its buffer is full.
CALLBACKS = """<?php
function apply_all($name, $values) {
    $results = [];
    foreach ($values as $left) {
        foreach ($values as $right) $results[] = $name($left, $right);
    }
    return $results;
}
function total($a, $b) { return $a + $b; }
function larger($a, $b) { return $a > $b ? $a : $b; }
function label($a, $b) { return "$a-$b"; }
echo implode(' ', apply_all($_GET['with'], [1, 2.5, 3, 4])), "\\n";
"""

SHOP = f"""<?php
require __DIR__ . '/Cart.php';
session_start();
$db = new mysqli('localhost', 'shop', '{DATABASE_PASSWORD}', 'shop', 0, __DIR__ . '/db/socket');
$db->query('create table if not exists orders (id char(16) unique, total int, at double)');
$_SESSION['csrf'] ??= bin2hex(random_bytes(12));
if ($_POST && $_POST['csrf'] !== $_SESSION['csrf']) exit(http_response_code(403));
if (isset($_POST['password'])) $_SESSION['cart'] = new Cart();
if (!isset($_SESSION['cart']))
    exit("<form method=post><input type=hidden name=csrf value=$_SESSION[csrf]></form>");
for ($item = 1; $item < 90; $item++) $_SESSION['cart']->add("item $item", $item * 1.25);
$order = [bin2hex(random_bytes(8)), $_SESSION['cart']->total(), microtime(true)];
$db->execute_query('insert into orders values (?, ?, ?)', $order);
foreach ($db->query('select * from orders') as $row) echo htmlspecialchars(json_encode($row));
"""

CART = """<?php
final class Cart {
    private array $prices = [];
    function add(string $name, float $price): void { $this->prices[$name][] = $price; }
    function total(): int {
        $cents = 0;
        foreach ($this->prices as $prices) $cents += (int) round(100 * array_sum($prices));
        return $cents;
    }
}
"""


def soak_healthy_site(bench: Bench) -> None:
    visit = "/login\nPOST /login password=secret\n/cart\n/cart?again=1\n"
    for name, text in {"shop.php": SHOP, "Cart.php": CART, "visit.txt": visit}.items():
        (bench.scratch / name).write_text(text)
    with mariadb(bench.scratch / "db"):
        line = bench.offtrace("diff", "--json", "--php", PHP_FPM, "--request-list", "visit.txt",
                              "--connect", "db/socket", "--workers", 2,
                              "--soak", "20s" if bench.quick else "10m", "--", "shop.php").json()
    bench.report("a healthy site", line.get("detail", "agree"), "agree")
    bench.report("  through", line.get("soak"))
    bench.report("  not compared", line["not_compared"])


def soak(bench: Bench, label: str, version: str, entry: Path, visit: str) -> None:
    (bench.scratch / "visit.txt").write_text(visit)
    options = ("diff", "--json", "--php", bench.php(version) + "-cgi", "--request-list",
               "visit.txt")
    bench.report(f"{label}: without the soak",
                 bench.offtrace(*options, "--", entry).json()["verdict"], "agree")
    result = bench.offtrace(*options, "--soak", "2m", "--", entry)
    line = result.json()
    bench.report("  with it", f"{line['verdict']} ({line.get('kind')})", "diverge")
    bench.report("  seconds, with shrinking", result.seconds, "under 120")
    bench.report("  steps", line["soak"].get("failure", {}).get("steps"))
    bench.report("  settings", line.get("ini"))


def run(bench: Bench) -> None:
    soak_healthy_site(bench)
    (bench.scratch / "index.php").write_text(CALLBACKS)
    soak(bench, "a full buffer", "8.5.9", bench.scratch / "index.php",
         "/?with=total\n/?with=larger\n/?with=label\n")
    # It crashes PHP, and so is not in this repository.
    site = Path(shutil.copytree(bench.shared("cases/sites/deploy"), bench.scratch / "deploy"))
    soak(bench, "a changed file", "8.1.13", site / "index.php", "/index.php\n")
