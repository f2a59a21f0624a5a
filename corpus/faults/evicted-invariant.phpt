--TEST--
An invariant that loses its register in mid-loop
--DESCRIPTION--
known-failure: fault evicted-invariant
--FILE--
<?php // offtrace: registers=6
function mix(int $step, int $offset, int $kept) {
    $sum = $rounds = $i = 0;
    do {
        $sum += $step;
        $spare = 0 - $i - $offset;
        $kept = $kept;
        $rounds++;
    } while (++$i < 200);
    return "$sum $rounds $kept $spare";
}
echo mix(7, 1000, 3), "\n";
--EXPECT--
1400 200 3 -1199
