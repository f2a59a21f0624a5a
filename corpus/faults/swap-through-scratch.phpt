--TEST--
Spilled variables that trade places round a loop
--DESCRIPTION--
known-failure: fault swap-through-scratch
--FILE--
<?php // offtrace: registers=3
function rotate($a, $b, $c, $d, $e, $f) {
    for ($i = 0; $i < 200; $i++) {
        $first = $a;
        $a = $b;
        $b = $c;
        $c = $d;
        $d = $e;
        $e = $f;
        $f = $first;
    }
    return "$a $b $c $d $e $f";
}
echo rotate(1, 2, 3, 4, 5, 6), "\n";
--EXPECT--
3 4 5 6 1 2
