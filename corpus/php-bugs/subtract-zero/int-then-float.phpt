--TEST--
`$a - 0 - $a` for a float
--DESCRIPTION--
known-failure: php 8.2
--FILE--
<?php
function f($a) {
    $b = 0;
    for ($i = 747; $i >= 0; $i--) {
        $b += $a - 0 - $a;
    }
    return $b;
}

for ($j = 0; $j < 10; $j++) {
    $c = f(1.5);
}
var_dump($c);
--EXPECT--
float(0)
