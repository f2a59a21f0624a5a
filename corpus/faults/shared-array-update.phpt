--TEST--
An array that gains a second owner once the loop is hot
--DESCRIPTION--
known-failure: fault shared-array-update
--FILE--
<?php
function tally(array &$counts) {
    for ($i = 0; $i < 200; $i++) {
        if ($i === 150) {
            $copy = $counts;
            continue;
        }
        $counts[0] += 1;
    }
    return $copy[0];
}
$counts = [0];
var_dump(tally($counts));
--EXPECT--
int(150)
