--TEST--
An object in a concatenation is converted after the next operand has thrown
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
class A {
}

try {
    switch ('' . new A() . (0 >> -1)) {
    }
} catch (Throwable $a) {
    echo $a->getMessage();
}
?>
--EXPECT--
Object of class A could not be converted to string
