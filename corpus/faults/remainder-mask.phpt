--TEST--
The remainder of a negative number
--DESCRIPTION--
known-failure: fault remainder-mask
--FILE--
<?php
for ($i = 100; $i > -100; $i--) {
    $rest = $i % 8;
}
var_dump($rest);
--EXPECT--
int(-3)
