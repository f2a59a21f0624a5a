--TEST--
NAN as a condition, in a function that is never called
--DESCRIPTION--
known-failure: php 8.5.9
--FILE--
<?php
function f() {
    NAN ? 0 : 0;
}
--EXPECT--
