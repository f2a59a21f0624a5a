--TEST--
A subtraction that overflows after the loop is hot
--DESCRIPTION--
known-failure: fault overflow-in-place
--FILE--
<?php
function descend(int $level) {
    for ($i = 0; $i < 200; $i++) {
        $level -= 3;
    }
    return $level;
}
var_dump(descend(PHP_INT_MIN + 500));
--EXPECT--
float(-9.223372036854776E+18)
