--TEST--
A constant that fits 32 bits only without a sign
--DESCRIPTION--
known-failure: fault wide-constant
--FILE--
<?php
for ($i = 0; $i < 200; $i++) {
    $low = -$i & 0xFFFFFFFF;
}
var_dump($low);
--EXPECT--
int(4294967097)
