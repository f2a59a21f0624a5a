--TEST--
A float that grows past the ints
--DESCRIPTION--
known-failure: fault cast-range
--FILE--
<?php
$x = 1.0;
for ($i = 0; $i < 200; $i++) {
    $x *= 1.25;
    $whole = @(int) $x;
}
var_dump($whole);
--EXPECT--
int(5652454577319297024)
