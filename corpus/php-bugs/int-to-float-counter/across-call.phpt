--TEST--
A loop counter that starts as an int and steps by a float, around a call
--DESCRIPTION--
known-failure: php 8.2
--EXTENSIONS--
opcache
--INI--
opcache.enable=1
opcache.enable_cli=1
opcache.file_update_protection=0
--FILE--
<?php
function f(int $a, $b, $c) {
}

function g() {
    $d = '';
    for ($i = 0; $i < 20; $i++) {
        for ($j = -1; $j < 0; $j += 0.25) {
            f($i, 2.0, $i);
            $d++;
        }
    }
    return $d;
}

var_dump(g());
--EXPECTF--
Deprecated: Increment on non-numeric string is deprecated, use str_increment() instead in %s on line 10
int(80)
