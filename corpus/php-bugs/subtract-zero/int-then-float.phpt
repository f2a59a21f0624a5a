--TEST--
`$a - 0 - $a` for a float
--DESCRIPTION--
known-failure: php 8.2
--EXTENSIONS--
opcache
--INI--
opcache.enable=1
opcache.enable_cli=1
opcache.file_update_protection=0
opcache.jit=tracing
opcache.jit_buffer_size=64M
opcache.jit_hot_func=127
opcache.jit_hot_loop=61
opcache.jit_hot_return=8
opcache.jit_hot_side_exit=8
--FILE--
<?php
function f($a) {
    $b = 0;
    for ($i = 747; $i >= 0; $i--) {
        $b += $a - 0 - $a;
    }
    return $b;
}

for ($j = 0; $j < 10; $j++) {
    $c = f(1.5);
}
var_dump($c);
--EXPECT--
float(0)
