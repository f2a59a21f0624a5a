--TEST--
`$a & ($a & $i)` is folded wrongly by the other half of the rule, when `$a` is a parameter
--DESCRIPTION--
known-failure: php 8.4, php 8.5.9, php 8.6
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
    for ($i = 0; $i < 2; $i++) {
        $a &= $a & $i;
    }
    return $a;
}

for ($j = 0; $j < 50; $j++) {
    $b = f(1);
}
var_dump($b);
--EXPECT--
int(0)
