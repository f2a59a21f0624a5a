--TEST--
An invariant that only an exit in mid-loop needs
--DESCRIPTION--
known-failure: fault snapshot-only-invariant
--FILE--
<?php
function pick(int $base) {
    $sum = 0;
    for ($i = 0; $i < 200; $i++) {
        $marker = $base ^ 77;
        if ($i === 150) {
            return $marker;
        }
        $sum ^= ($i ^ 5) & (($i ^ 9) | (($i ^ 3) & ($sum ^ 6)));
        $marker = $sum;
    }
}
var_dump(pick(11));
--EXPECT--
int(70)
