--TEST--
An element that is updated and read again, in arrays of two layouts
--DESCRIPTION--
known-failure: php 8.2, php 8.5.9
--FILE--
<?php
function f($a) {
    $b = [[0], [0], [0], [1 => 0, 0 => 1]][$a & 3];
    return ($b[0] &= 1) . $b[0];
}

for ($i = 0; $i < 100; $i++) {
    $c = f($i);
}
var_dump($c);
--EXPECT--
string(2) "11"
