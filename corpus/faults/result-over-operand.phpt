--TEST--
A quotient that takes the register of its divisor
--DESCRIPTION--
known-failure: fault result-over-operand
--FILE--
<?php
function bounce(float $top) {
    $x = 0.25;
    for ($i = 0; $i < 201; $i++) {
        $x = $top / $x;
    }
    return $x;
}
var_dump(bounce(8.0));
--EXPECT--
float(32)
