--TEST--
The warnings for two undefined operands of += change places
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
function f() {
    $a += $b;
    $b = 0;
}

var_dump(f());
?>
--EXPECTF--

Warning: Undefined variable $b in %s on line 3

Warning: Undefined variable $a in %s on line 3
NULL
