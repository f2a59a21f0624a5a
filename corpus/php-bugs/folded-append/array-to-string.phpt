--TEST--
An array that is appended to a variable, in a function that is never called
--DESCRIPTION--
known-failure: php 8.2
--FILE--
<?php
function f() {
    $a .= [];
    foreach (0 as $a => $b) {
    }
}
--EXPECT--
