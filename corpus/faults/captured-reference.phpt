--TEST--
A constant in a variable that a closure changes
--DESCRIPTION--
known-failure: fault captured-reference
--FILE--
<?php
function count_calls() {
    $bump = function () use (&$calls) { $calls++; };
    $calls = 0;
    $bump();
    return $calls;
}
var_dump(count_calls());
--EXPECT--
int(1)
