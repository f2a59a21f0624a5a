--TEST--
A product that overflows decides the type of a result that ignores its value
--FILE--
<?php
for ($i = 0; $i < 100; $i++) {
    for ($j = 0; $j < 3; $j++) {
        $zero = 4611686018427387904 * $j * 0;
    }
    $last = $zero;
}
var_dump($last);
--EXPECT--
float(0)
