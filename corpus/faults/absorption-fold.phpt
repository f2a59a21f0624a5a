--TEST--
An operand nested inside its own operator
--DESCRIPTION--
known-failure: fault absorption-fold, php 8.5.9
--FILE--
<?php
function narrow(int $mask) {
    for ($i = 0; $i < 200; $i++) {
        $kept = ($mask & $i) & $mask;
        $last = $kept;
    }
    return $last;
}
var_dump(narrow(0xF0F));
--EXPECT--
int(7)
