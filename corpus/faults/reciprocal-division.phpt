--TEST--
Division by a constant that has no exact reciprocal
--DESCRIPTION--
known-failure: fault reciprocal-division
--FILE--
<?php
function tenth(float $x) {
    for ($i = 0; $i < 200; $i++) {
        $part = $x / -10.0;
    }
    return $part;
}
var_dump(tenth(3.0));
--EXPECT--
float(-0.3)
