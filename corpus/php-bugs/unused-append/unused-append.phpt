--TEST--
An unused append to a full array is dropped, and does not throw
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
function f($a) {
    $b = $a ? [PHP_INT_MAX => 0] : [];
    $b[] = 0;
}

try {
    var_dump(f(1));
} catch (Throwable) {
}
?>
--EXPECT--
