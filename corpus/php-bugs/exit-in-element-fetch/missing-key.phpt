--TEST--
A missing key in an array that a property holds
--DESCRIPTION--
known-failure: php 8.5.9
--EXTENSIONS--
opcache
--INI--
opcache.enable=1
opcache.enable_cli=1
opcache.file_update_protection=0
opcache.jit=tracing
opcache.jit_buffer_size=64M
--FILE--
<?php
class A {
    public $a = [0];
}

function f($b) {
    for ($i = 0; $i !== 5; $i++) {
        $b->a[$i | 0];
        $b->a[0] = 0;
    }
}

for ($j = 0; $j < 20; $j++) {
    $c = f(new A());
}
var_dump($c);
--EXPECTF--
Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8

Warning: Undefined array key 1 in %s on line 8

Warning: Undefined array key 2 in %s on line 8

Warning: Undefined array key 3 in %s on line 8

Warning: Undefined array key 4 in %s on line 8
NULL
