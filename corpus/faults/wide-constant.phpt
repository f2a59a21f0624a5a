--TEST--
A constant that fits 32 bits only without a sign
--DESCRIPTION--
known-failure: fault wide-constant
--FILE--
<?php
for ($i = 0; $i < 200; $i++) {
    $marked = $i | 0x80000000;
}
var_dump($marked);
--EXPECT--
int(2147483847)
