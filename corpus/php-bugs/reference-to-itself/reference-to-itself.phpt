--TEST--
return $a = &$a becomes an opcode that has no handler
--DESCRIPTION--
known-failure: php 8.6
--EXTENSIONS--
opcache
--INI--
opcache.enable_cli=1
opcache.file_update_protection=0
opcache.jit=disable
--FILE--
<?php
function f() {
    return $a = &$a;
}

var_dump(f());
?>
--EXPECT--
NULL
