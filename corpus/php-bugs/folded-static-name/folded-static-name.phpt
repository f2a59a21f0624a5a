--TEST--
An update of a typed static property, whose name folds, has the wrong type
--DESCRIPTION--
known-failure: php 8.2, php 8.4, php 8.5.9, php 8.6
--EXTENSIONS--
opcache
--INI--
opcache.enable_cli=1
opcache.file_update_protection=0
opcache.jit=disable
--FILE--
<?php
trait A {
}

class B {
    static float $total = 0;
    use A;
}

var_dump(is_float(B::${'total'} ^= 0));
?>
--EXPECT--
bool(true)
