--TEST--
A copy of a string stays as it was when a byte of the original changes
--DESCRIPTION--
known-failure: fault shared-string-write
--FILE--
<?php
$text = str_repeat('-', 4);
for ($i = 0; $i < 200; $i++) {
    $text[$i & 3] = chr(97 + $i % 26);
    if ($i == 150) $copy = $text;
}
var_dump($copy);
--EXPECT--
string(4) "stur"
