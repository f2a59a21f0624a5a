--TEST--
Values that are spilled long after they were computed
--DESCRIPTION--
known-failure: fault spill-slot-reuse
--FILE--
<?php // offtrace: registers=3
function wide(int $a, int $b) {
    for ($i = 0; $i < 200; $i++) {
        $p = $b - $i;
        $q = $b ^ $a;
        $r = $a ^ $i;
        $s = $p + $q;
        $a = ($i + $q) & 0xFFFF;
        $b = ($r ^ $a ^ $s) & 0xFFFF;
    }
    return "$a $b";
}
echo wide(1, 2), "\n";
--EXPECT--
8407 24777
