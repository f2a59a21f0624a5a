--TEST--
A constant that is stored after a branch that is never taken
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
class A {
}

class B {
}

function f() {
    $a = 0;
    for ($i = 0; $i < 2; $i++) {
        if (new A() instanceof B) {
            $b = $a;
            $b += 0;
        }
        $a = 1;
    }
    return $a;
}

for ($j = 0; $j < 31; $j++) {
    $c = f();
}
var_dump($c);
--EXPECT--
int(1)
