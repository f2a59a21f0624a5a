<?php
// Uses every kind of node and most spellings. It compiles, but is not meant to be run.
declare(strict_types=1);

namespace App\Demo;

use Other\{Thing, Tool as Spanner, function helper, const LIMIT};
use function strlen, count as size;

#[Marker] const FIRST = 1;
const SECOND = 0x1F + 0b11 + 0o17 + 017 + 1_000, THIRD = 1.5e3 + .5 + 1. + 9223372036854775808;

interface Shape extends \Countable, \Stringable {
    const int SIDES = 0;
    public string $name { get; set; }
    function area(): float;
}

trait Greets { abstract static function hello(); function bye() {} }
trait Waves { function bye() {} }

enum Suit: string implements \JsonSerializable {
    #[Marker(1, name: 'x')]
    case Hearts = 'H';
    case default = 'D';
    const Wild = self::Hearts;
    public function jsonSerialize(): mixed { return $this->value; }
}

#[Marker, Other(1)] #[Third]
abstract class Base {
    use Greets, Waves { Greets::bye insteadof Waves; Waves::bye as protected wave; bye as private; }
    var $old;
    final protected const A = 1, list = 2;
    private static ?int $count = 0, $other;
    public private(set) (\Countable&\Traversable)|null $items = null;
    public int $total = 0 { get => $this->total * 2; final set(int $value) { $this->total = $value; } }

    /** Makes one. */
    public function __construct(#[Marker] public readonly int|float $x = 1, Thing&Spanner &...$rest) {}
    abstract protected function &print(callable $f, array $a = [1, 2]): static;
}

final readonly class Point {}

function &generate(?array &$list = null) {
    static $calls = 0, $last;
    global $config, $$dynamic;
    yield;
    $got = yield $list => $calls;
}

function delegate() { return yield from generate(); }

function control($a, $b) {
    if ($a) echo 1; elseif ($b) echo 2, 3; else if (!$a) { } else { if ($b) print 4; }
    if ($a): echo 1; elseif ($b): echo 2; else: echo 3; endif;
    while ($a--): continue 1; endwhile;
    do $a++; while ($a < 10);
    for ($i = 0, $j = 1; $i < 3; ++$i, --$j) { for (;;): break 2; endfor; }
    foreach ($a as $key => &$value) { unset($a[$key], $b->c,); }
    foreach ($a as [, $x, [$y]]): endforeach;
    foreach ($a as list('k' => $x, 'l' => list($y))) ;
    switch ($a): case 1: case 2: break; default: return; endswitch;
    try { throw new \Exception; } catch (\TypeError | \ValueError) { } catch (\Error $e) { } finally { }
    declare(ticks=1) { goto done; }
    done:
    (void) strlen('x');
    exit(1);
}

function operators($a, $b, $c) {
    $r = [-$a ** 2, (-$a) ** 2, - -$a, +(+$a), - --$a, !$a instanceof Base, (!$a) instanceof $b, ~@$a];
    $r = [$a - ($b - $c), $a . $b + $c, $a << 1 | $b & $c ^ 1, ($a == $b) == $c, $a <=> $b, $a <> $b];
    $r = $a and $b or $c xor !$a = $b;
    $r = [$a ?: $b ?: $c, ($a ? 1 : 2) ? 3 : ($b ? 4 : 5), $a ?? $b ?? throw new \Error('no')];
    $r = [(int) $a, ( float ) $a, (string) $a, (bool) $a, (array) $a, (object) $a, (integer) $a];
    $a += $b -= $c **= 2; $a .= 'x'; $a ??= 1; $a <<= 1; $a = &$b; [$a, [, &$b]] = $c;
    $r = $a |> strlen(...) |> (fn($x) => $x + 1);
    $r = [clone $a, clone ($a)->b, clone($a, ['x' => 1]), isset($a[1], $b->c), empty($a), ...$b, 'k' => &$c];
    $r = match (true) { $a, $b, => 1, default => (include 'a.php') . eval('return 1;'), };
    $r = [(print $a) + 1, (fn() => 1)(), static fn&(int $x): int => $x, #[Marker] function () use ($a, &$b): void {}];
    $a or die;
}

function access($a, $b) {
    $r = [$a->b->c(), $a?->b?->c(), $a->$b, $a->{'x y'}(), $a->class, ($a->b)(), $a()(), $a[0][1], $$a, ${'a' . $b}];
    $r = [Base::A, Base::class, Base::{$a}, Base::$count, Base::$$a, Base::$a(), (Base::$a)(), $a::f(), Base::{'f'}()];
    $r = [new Base, new $a(1), new $a->b['c'], new Base::$count, new ($a . 'x'), new Point()->x, (new Point)::class];
    $r = [new #[Marker] class(1) extends Base implements Shape {}, namespace\f(...$a, b: 1), \PHP_EOL[0], (FIRST)()];
    $r = [__FUNCTION__, __CLASS__, 'abc'[0], [1, 2][0], array(1)[0], "$a"[0]];
}

function strings($a, $b) {
    $r = ['it\'s \\ \n', "\t\x41\101\u{20AC}\e\$a \q \" {", b'binary', "\xff\0", 'ends in \\'];
    $r = "$a[0] $a[key] $a[-1] $a[01] $a[$b] $a->b $a?->b {$a->b()[1]} ${a} ${a[1]} ${$b} {{$a}} \\$a {$a}x {$a}[0]";
    $r = `ls $a \` "x"`;
    $r = <<<TEXT
        first $a
          "second" {$b["key"]} \x41

        TEXT . <<<'RAW'
    $not \n interpolated
    RAW;
    $r = <<<EMPTY
    EMPTY;
}

?>
<p><?= FIRST, SECOND ?></p>
<?php if (FIRST): ?>

yes
<?php endif ?>
<?php __halt_compiler(); data <?php "
