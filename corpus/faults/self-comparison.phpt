--TEST--
NAN compared with itself
--DESCRIPTION--
known-failure: fault self-comparison
--FILE--
<?php
function ordinary(array $numbers) {
    $count = 0;
    foreach ($numbers as $x) {
        $count += (int) ($x == $x);
    }
    return $count;
}
var_dump(ordinary([...array_fill(0, 150, 1.5), NAN, 2.5]));
--EXPECT--
int(151)
