--TEST--
$a[$a]++ on null takes the key before $a has become an array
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
    $a = null;
    $a[$a]++;
}

try {
    var_dump(f());
} catch (Throwable) {
}
?>
--EXPECT--
