--TEST--
A side trace that inherits both a float and spilled ints
--DESCRIPTION--
known-failure: fault inherited-spill
--FILE--
<?php // offtrace: registers=3
function blend(int $a, int $b, int $c, int $d, float $x) {
    for ($i = 0; $i < 300; $i++) {
        $x++;
        $a += 1;
        $b += $a;
        $c ^= $b;
        $d += $c;
        if ($i % 3 === 0) {
            $d &= 0xFFFF;
        }
    }
    return "$x $a $b $c $d";
}
echo blend(1, 2, 3, 4, 0.5), "\n";
--EXPECT--
300.5 301 45452 32755 148651
