--TEST--
A first-class callable that is called within another call's arguments
--DESCRIPTION--
known-failure: php 8.2, php 8.5.9
skip: built-in
--EXTENSIONS--
opcache
--INI--
opcache.enable=1
opcache.enable_cli=1
opcache.file_update_protection=0
--FILE--
<?php
function f() {
}

function g($a) {
}

g(f(...)());
--EXPECT--
