--TEST--
An operand nested inside its own operator
--DESCRIPTION--
known-failure: fault absorption-fold, php 8.5.9
--FILE--
<?php
function widen(int $flags) {
    for ($i = 0; $i < 200; $i++) {
        $last = ($flags | $i) | $i;
    }
    return $last;
}
var_dump(widen(0xF00));
--EXPECT--
int(4039)
