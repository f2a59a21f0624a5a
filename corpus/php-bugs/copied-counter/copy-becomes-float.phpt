--TEST--
A counter whose copy is overwritten with a float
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
--FILE--
<?php
function f($a) {
    $b = $a;
    for ($i = 0; $i < 2; $i++) {
        0 == $b;
        $b = 0.5;
        $a++;
    }
    return $a;
}

for ($j = 0; $j < 50; $j++) {
    $c = f(0);
}
var_dump($c);
--EXPECT--
int(2)
