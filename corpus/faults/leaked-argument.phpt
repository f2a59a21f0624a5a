--TEST--
The length of a string that nothing else holds
--DESCRIPTION--
known-failure: fault leaked-argument
--FILE--
<?php
$digits = 0;
for ($i = 0; $i < 200; $i++) {
    $digits += strlen('#' . $i);
}
var_dump($digits);
--EXPECT--
int(690)
