--TEST--
Zero times a negative number keeps its sign
--DESCRIPTION--
known-failure: php 8.2, php 8.5.9
--EXTENSIONS--
opcache
--INI--
opcache.enable=1
opcache.enable_cli=1
opcache.file_update_protection=0
--FILE--
<?php
function flip() {
    $c = 0.0;
    for ($i = 0; $i < 3; ++$i) { $c *= -2; }
    return $c;
}
var_dump(flip());
--EXPECT--
float(-0)
