--TEST--
strict_types holds for a magic method too
--FILE--
<?php
declare(strict_types=1);
class A { function __set(string $n, int $v) { echo "ok"; } } $a = new A; $a->p = "1";
--EXPECTF--
Fatal error: Uncaught TypeError: A::__set(): Argument #2 ($v) must be of type int, string given, called in %s on line 3 and defined in %s:3
Stack trace:
#0 %s(3): A->__set('p', '1')
#1 {main}
  thrown in %s on line 3
