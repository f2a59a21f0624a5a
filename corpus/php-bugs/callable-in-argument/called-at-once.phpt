--TEST--
A first-class callable that is called within another call's arguments
--DESCRIPTION--
known-failure: php 8.2, php 8.5.9
skip: built-in
--FILE--
<?php
function f() {
}

function g($a) {
}

g(f(...)());
--EXPECT--
