--TEST--
A branch on whether NAN equals a number
--DESCRIPTION--
known-failure: fault unordered-equal
--FILE--
<?php
$ones = 0;
foreach ([...array_fill(0, 150, 1.0), NAN] as $x) {
    if ($x == 1.0) {
        $ones++;
    }
}
var_dump($ones);
--EXPECT--
int(150)
