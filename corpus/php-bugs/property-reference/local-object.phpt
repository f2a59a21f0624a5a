--TEST--
A local object's property keeps its constant after =& has replaced it
--DESCRIPTION--
known-failure: php 8.5.9
expected-on: php 8.5
--EXTENSIONS--
opcache
--INI--
opcache.enable_cli=1
opcache.file_update_protection=0
opcache.jit=disable
--FILE--
<?php
function f() {
    $a = new stdClass();
    $a->second = 0;
    $a->second = &$b;
    return $a->second;
}

var_dump(f());
?>
--EXPECT--
NULL
