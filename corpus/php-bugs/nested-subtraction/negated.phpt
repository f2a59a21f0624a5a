--TEST--
The negation of a constant minus a variable
--DESCRIPTION--
known-failure: php 8.5.9
--FILE--
<?php
function f() {
    $a = 0;
    while ($a < 100) {
        $b = 0 - (1 - $a);
        $a++;
    }
    return $b;
}

var_dump(f());
--EXPECT--
int(98)
