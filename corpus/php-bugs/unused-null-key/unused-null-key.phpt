--TEST--
An unused [null => 0] loses its deprecation
--DESCRIPTION--
known-failure: php 8.5.9, php 8.6
expected-on: php 8.5..
--EXTENSIONS--
opcache
--INI--
opcache.enable_cli=1
opcache.file_update_protection=0
opcache.jit=disable
--FILE--
<?php
set_error_handler(function () {
    echo '!';
});
is_null([null => 0]);
?>
--EXPECT--
!
