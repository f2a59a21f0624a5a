--TEST--
A negative zero that a loop turns into a positive one
--DESCRIPTION--
known-failure: php 8.2, php 8.5.9
--EXTENSIONS--
opcache
--INI--
opcache.enable=1
opcache.enable_cli=1
opcache.file_update_protection=0
--FILE--
<?php
function f() {
    $a = -0.0;
    for ($i = 0; $i < 2; $i++) {
        $a += 0;
    }
    return $a;
}

var_dump(f());
--EXPECT--
float(0)
