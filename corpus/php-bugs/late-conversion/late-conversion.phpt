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
    var_dump($a);
}
?>
--EXPECTF--
object(Error)#2 (7) {
  ["message":protected]=>
  string(50) "Object of class A could not be converted to string"
  ["string":"Error":private]=>
  string(0) ""
  ["code":protected]=>
  int(0)
  ["file":protected]=>
  string(44) "%s"
  ["line":protected]=>
  int(6)
  ["trace":"Error":private]=>
  array(0) {
  }
  ["previous":"Error":private]=>
  NULL
}
