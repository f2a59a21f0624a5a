--TEST--
An array that is appended to a variable, in a function that is never called
--DESCRIPTION--
known-failure: php 8.2
--EXTENSIONS--
opcache
--INI--
opcache.enable=1
opcache.enable_cli=1
opcache.file_update_protection=0
--FILE--
<?php
function f() {
    $a .= [];
    foreach (0 as $a => $b) {
    }
}
--EXPECT--
