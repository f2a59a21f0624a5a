--TEST--
An unused isset($object[0]) is dropped, and does not throw
--DESCRIPTION--
known-failure: php 8.2, php 8.5.9
--EXTENSIONS--
opcache
--INI--
opcache.enable_cli=1
opcache.file_update_protection=0
opcache.jit=disable
--FILE--
<?php
class A {
}

function f() {
    $a = new A();
    isset($a[0]);
}

try {
    echo serialize(f());
} catch (Throwable) {
}
?>
--EXPECT--
