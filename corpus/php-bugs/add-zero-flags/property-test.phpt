--TEST--
A test against zero of a property plus zero
--DESCRIPTION--
known-failure: php 8.2
skip: built-in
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
    static $a;
}

class B {
    function __destruct() {
        A::$a++;
    }
}

class C {
    public $b = 1;
}

$c = 0;
while ($c++ < 100) {
    if (0 != (new C())->b + 0) {
        new B();
    }
}
var_dump(A::$a);
--EXPECT--
int(100)
