--TEST--
A negative number is never odd by its remainder
--DESCRIPTION--
known-failure: fault odd-remainder
--FILE--
<?php
$odd = 0;
for ($i = 200; $i > -200; $i--) {
    $odd += (int) ($i % 2 == 1);
}
var_dump($odd);
--EXPECT--
int(100)
